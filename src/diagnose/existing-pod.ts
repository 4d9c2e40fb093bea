import { podFields, type PodContext } from '../facts/context';
import { hasStarted, lastProgress, positionOf, type Pod } from '../kube';
import type { View } from '../snapshot/view';
import { ownersOf } from '../workloads/owners';
import type { DiagnoseOptions } from './question';

export const isOverdue = (view: View, since: number | undefined, { stuckAfter }: DiagnoseOptions): boolean =>
  (view.age(since) ?? 0) >= stuckAfter;

export function existingPodContext(view: View, options: DiagnoseOptions, pod: Pod): PodContext {
  // A pod that has started is answered from its status alone, in one read.
  const started = hasStarted(pod);
  const events = started ? [] : view.eventsOf(pod).items;
  const since = lastProgress(pod, events);
  return {
    stuckAfter: options.stuckAfter,
    ...positionOf(pod, events),
    view,
    ...podFields(pod, started ? [] : ownersOf(view, pod)),
    exists: true,
    predicted: false,
    missing: 0,
    since,
    overdue: !started && isOverdue(view, since, options),
    events,
  };
}
