// Whether a scheduler is to take the pod, and what it and the autoscaler have reported.
import { conditionOf, eventText, type Event, type Pod } from '../../kube';
import { parseFitError, type FitError } from '../../scheduler';
import { deviceClaimsOf, type DeviceClaim } from '../../scheduler/filters/dynamic-resources';
import type { PodContext } from '../context';

export const DEFAULT_SCHEDULER = 'default-scheduler';

export const awaitsScheduler = ({ pod, stage }: PodContext): boolean =>
  !pod.spec.nodeName && (stage === 'creation' || stage === 'scheduling');

export const usesDefaultScheduler = ({ spec }: Pod): boolean =>
  (spec.schedulerName || DEFAULT_SCHEDULER) === DEFAULT_SCHEDULER;

export const isGated = (pod: Pod): boolean =>
  !!pod.spec.schedulingGates?.length ||
  (pod.partial === true && conditionOf(pod, 'PodScheduled')?.reason === 'SchedulingGated');

/** Karpenter uses the scheduler's event reason for its own errors. */
const isFromKarpenter = (event: Event): boolean => eventText(event).startsWith('Failed to schedule pod, ');

/** The condition comes first: repeated events keep their first message, however the reasons change. */
export function fitErrorOf({ pod, events, exists }: PodContext): FitError | undefined {
  const condition = conditionOf(pod, 'PodScheduled');
  if (!exists || condition?.reason === 'SchedulingGated') return undefined;
  const event = events.findLast((one) => one.reason === 'FailedScheduling' && !isFromKarpenter(one));
  const text = condition?.message || (event && eventText(event));
  return text ? parseFitError(text) : undefined;
}

const SCALING_UP = ['TriggeredScaleUp', 'Nominated'];
const NOT_SCALING_UP = ['NotTriggerScaleUp', 'FailedScaleUp'];

/** The last event of the cluster autoscaler or of Karpenter. */
export const autoscalerEventOf = ({ events }: PodContext): Event | undefined =>
  events.findLast((event) => [...SCALING_UP, ...NOT_SCALING_UP].includes(event.reason) || isFromKarpenter(event));

export const isScalingUp = (ctx: PodContext): boolean => SCALING_UP.includes(autoscalerEventOf(ctx)?.reason ?? '');

/** The scheduler does not even queue a pod whose claim is missing, and so reports nothing. */
export const missingDeviceClaim = (ctx: PodContext): DeviceClaim | undefined =>
  awaitsScheduler(ctx) ? deviceClaimsOf(ctx.view, ctx.pod).find(({ absent }) => absent) : undefined;
