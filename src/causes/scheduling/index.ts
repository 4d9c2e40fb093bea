import type { Cause } from '../cause';
import { devices } from './devices';
import { nodeAffinity } from './node-affinity';
import { hostPort, podAffinity, podAntiAffinity } from './other-pods';
import { preempting } from './preempting';
import { gated, noNodes, noScheduler } from './queue';
import { resources } from './resources';
import { rolloutDeadlock } from './rollout-deadlock';
import { cordon, taint } from './taints';
import { topologySpread } from './topology-spread';

export { conditionFailure, judgeNodes, landingNodes } from './nodes';
export type { ConditionFailure } from './nodes';
export { delayedClaimWall, exclusiveClaimWall, nodeConflict, volumeLimit } from '../volume/filters';

/** The `scheduling/` family. */
export const schedulingCauses: Cause[] = [
  gated,
  noScheduler,
  noNodes,
  preempting,
  rolloutDeadlock,
  devices,
  resources,
  taint,
  cordon,
  nodeAffinity,
  podAffinity,
  podAntiAffinity,
  topologySpread,
  hostPort,
];
