import { NodeConditions } from './node-conditions';
import { NodeFlags } from './node-flags';
import { PodEvents } from './pod-events';
import { WhyPending } from './why-pending';

export const COMMANDS = {
  'why-pending': WhyPending,
  'node-flags': NodeFlags,
  'pod-events': PodEvents,
  'node-conditions': NodeConditions,
};

export type CommandId = keyof typeof COMMANDS;
