import {
  awaitsScheduler,
  DEFAULT_SCHEDULER,
  fitErrorOf,
  isGated,
  missingDeviceClaim,
  usesDefaultScheduler,
} from '../../facts/scheduling/queue';
import { conditionOf, MINUTE } from '../../kube';
import {
  defineCause,
  editableSpec,
  editTemplate,
  fix,
  formatDuration,
  getObjects,
  nearNames,
  observed,
} from '../authoring';
import type { Evidence, FixPlan, PodContext } from '../authoring';

/** A scheduler that runs renews its leader's lease every few seconds. */
function leaseEvidence({ view }: PodContext, scheduler: string): { evidence: Evidence; isLive: boolean } | undefined {
  const name = scheduler === DEFAULT_SCHEDULER ? 'kube-scheduler' : scheduler;
  const namespaces = ['kube-system', ...(scheduler === DEFAULT_SCHEDULER ? ['openshift-kube-scheduler'] : [])];
  const ages = namespaces.flatMap(
    (namespace) => view.age(view.optional.get('Lease', name, namespace).value?.spec.renewTime) ?? [],
  );
  if (ages.length === 0) return undefined;
  const age = Math.min(...ages);
  const isLive = age < MINUTE;
  const text = `The lease ${name} was last renewed ${formatDuration(age)} ago, so that scheduler ${isLive ? 'runs, and may be far behind' : 'is down'}.`;
  return { evidence: observed(`lease/${name}`, text), isLive };
}

function fixesFor(ctx: PodContext, scheduler: string): FixPlan[] {
  const look = getObjects('Look for its pods', { resource: 'pods' }, '-A', '-l', 'component=kube-scheduler');
  if (scheduler === DEFAULT_SCHEDULER)
    return [fix('cluster', 'Check that kube-scheduler runs, and read its log', look)];
  const handOver = editTemplate('Hand it to the default scheduler', { spec: { schedulerName: DEFAULT_SCHEDULER } });
  const isWritten = editableSpec(ctx).schedulerName === scheduler;
  return [...(isWritten ? [handOver] : []), fix('cluster', `Install or restart the scheduler ${scheduler}`)];
}

export default defineCause({
  code: 'scheduling/no-scheduler',
  title: 'No scheduler has looked at the pod.',
  explain:
    'A scheduler takes only the pods whose `spec.schedulerName` is its own, and leaves a `PodScheduled` condition on each within seconds. A pod with no such condition and no event names a scheduler that is not installed, is misspelt or is down. Some batch schedulers also stay silent while they wait for a whole group of pods.',
  details: { scheduler: 'The scheduler that the pod names.' },
  stage: 'scheduling',
  detect(ctx) {
    const { pod, exists, overdue } = ctx;
    const isSeen = conditionOf(pod, 'PodScheduled') ?? fitErrorOf(ctx);
    if (!exists || pod.partial || !awaitsScheduler(ctx) || isSeen || isGated(pod)) return undefined;
    const isDefault = usesDefaultScheduler(pod);
    if ((isDefault && (!overdue || pod.spec.resourceClaims?.length)) || missingDeviceClaim(ctx)) return undefined;
    const scheduler = pod.spec.schedulerName || DEFAULT_SCHEDULER;
    const lease = leaseEvidence(ctx, scheduler);
    const isTypo =
      !isDefault && (nearNames(scheduler, [DEFAULT_SCHEDULER]).length > 0 || scheduler === 'kube-scheduler');
    return {
      summary: isDefault
        ? 'The default scheduler has not looked at it.'
        : `It names the scheduler ${scheduler}, which has not looked at it.`,
      confidence: lease && !lease.isLive ? 'confirmed' : 'likely',
      state: 'waiting',
      details: { scheduler },
      blockedBy: [scheduler],
      evidence: [
        observed('pod', 'It has no PodScheduled condition and no event from a scheduler.'),
        ...(lease ? [lease.evidence] : []),
        ...(isTypo ? [observed('replay', `The built-in one is called ${DEFAULT_SCHEDULER}.`)] : []),
      ],
      fixes: fixesFor(ctx, scheduler),
    };
  },
});
