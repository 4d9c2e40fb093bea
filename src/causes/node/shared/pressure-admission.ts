// How a pod gets past the scheduler and the kubelet of a node under pressure.
import type { Pressure } from '../../../facts/signals';
import {
  CONDITION_TAINTS,
  conditionOf,
  firstSeen,
  formatDuration,
  isBestEffort,
  isMirrorPod,
  parseTime,
  SECOND,
  tolerates,
} from '../../../kube';
import { editableSpec, type Pod, type PodContext } from '../../authoring';

/** Thresholds are polled every ten seconds, and the status update and the taint follow. */
const TAINT_LAG = 30 * SECOND;

const toleratesPressure = ({ spec: { tolerations = [] } }: Pod, pressure: Pressure): boolean =>
  tolerations.some((toleration) => tolerates(toleration, { key: CONDITION_TAINTS[pressure], effect: 'NoSchedule' }));

/** Mirrors the eviction manager's Admit. */
export function isAdmittedUnder(pod: Pod, pressure: Pressure): boolean {
  const { priority = 0, priorityClassName = '' } = pod.spec;
  const isCritical = priority >= 2e9 || priorityClassName.startsWith('system-') || isMirrorPod(pod);
  return isCritical || (pressure === 'MemoryPressure' && (!isBestEffort(pod) || toleratesPressure(pod, pressure)));
}

/** The scheduler keeps pods off a tainted node, so this one got past it in some way. */
export function howItPassedTheScheduler(ctx: PodContext, name: string, pressure: Pressure): string | undefined {
  const { view, pod, events, owner } = ctx;
  if (toleratesPressure(pod, pressure))
    return `It tolerates ${CONDITION_TAINTS[pressure]}. That gets it past the scheduler, but not past the kubelet.`;
  const scheduled = events.find(({ reason }) => reason === 'Scheduled');
  const podScheduled = conditionOf(pod, 'PodScheduled');
  const isPinned = owner ? editableSpec(ctx).nodeName !== undefined : events.length > 0 && !scheduled && !podScheduled;
  if (isPinned) return 'Its spec.nodeName bypassed the scheduler, which would have kept it off that node.';
  const node = view.optional.get('Node', name).value;
  const condition = node && conditionOf(node, pressure);
  const taint = node?.spec.taints?.find(({ key }) => key === CONDITION_TAINTS[pressure]);
  const onset = parseTime(taint?.timeAdded ?? condition?.lastTransitionTime);
  const placed = scheduled
    ? firstSeen(scheduled)
    : parseTime(podScheduled?.lastTransitionTime ?? pod.metadata.creationTimestamp);
  if (condition?.status !== 'True' || onset === undefined || placed === undefined) return undefined;
  const headStart = onset - placed;
  if (Math.abs(headStart) > TAINT_LAG || (!scheduled && headStart < -SECOND)) return undefined;
  return `It was scheduled ${headStart >= SECOND ? formatDuration(headStart) : 'just'} before the taint appeared: the kubelet notices pressure before the scheduler does.`;
}
