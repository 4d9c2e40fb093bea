import {
  awaitsScheduler,
  DEFAULT_SCHEDULER,
  fitErrorOf,
  isGated,
  missingDeviceClaim,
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
  observedIf,
} from '../authoring';
import type { Evidence, FixPlan, PodContext } from '../authoring';

/** A scheduler that runs renews its leader's lease every few seconds. */
function leaseOf({ view }: PodContext, scheduler: string): { evidence: Evidence[]; isDown?: boolean } {
  const name = scheduler === DEFAULT_SCHEDULER ? 'kube-scheduler' : scheduler;
  const namespaces = ['kube-system', ...(scheduler === DEFAULT_SCHEDULER ? ['openshift-kube-scheduler'] : [])];
  const ages = namespaces.map((one) => view.age(view.optional.get('Lease', name, one).value?.spec.renewTime));
  const age = Math.min(...ages.filter((one) => one !== undefined));
  if (age === Infinity) return { evidence: [] };
  const isDown = age >= MINUTE;
  const text = `The lease ${name} was last renewed ${formatDuration(age)} ago, so that scheduler ${isDown ? 'is down' : 'runs, and may be far behind'}.`;
  return { evidence: [observed(`lease/${name}`, text)], isDown };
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
    'A scheduler takes the pods that name it in `spec.schedulerName`, and sets their `PodScheduled` condition within seconds. With no condition and no event, the scheduler is misspelt, not installed or down. Some batch schedulers also stay silent while they wait for a whole group of pods.',
  details: { scheduler: 'The scheduler that the pod names.' },
  stage: 'scheduling',
  detect(ctx) {
    const { pod, exists, overdue } = ctx;
    const isSeen = conditionOf(pod, 'PodScheduled') ?? fitErrorOf(ctx);
    if (!exists || pod.partial || !awaitsScheduler(ctx) || isSeen || isGated(pod)) return undefined;
    const scheduler = pod.spec.schedulerName || DEFAULT_SCHEDULER;
    const isDefault = scheduler === DEFAULT_SCHEDULER;
    const isTooEarly = isDefault && !overdue;
    // A scheduler that runs is silent too while the pod waits for its device claims, so silence shows nothing then.
    const mayAwaitDevices = (isDefault && pod.spec.resourceClaims?.length) || missingDeviceClaim(ctx);
    if (isTooEarly || mayAwaitDevices) return undefined;
    const lease = leaseOf(ctx, scheduler);
    const isTypo = nearNames(scheduler, [DEFAULT_SCHEDULER]).length > 0 || scheduler === 'kube-scheduler';
    return {
      summary: isDefault
        ? 'The default scheduler has not looked at it.'
        : `It names the scheduler ${scheduler}, which has not looked at it.`,
      confidence: lease.isDown ? 'confirmed' : 'likely',
      // Not `inferred`, which gives way to any other blocker: with no scheduler, no other fix would start the pod.
      basis: 'derived',
      // A young pod's silence does not yet show that no scheduler of this name runs.
      state: 'waiting',
      details: { scheduler },
      blockedBy: [scheduler],
      evidence: [
        observed('pod', 'It has no PodScheduled condition and no event from a scheduler.'),
        ...lease.evidence,
        ...observedIf(isTypo, 'replay', `The built-in one is called ${DEFAULT_SCHEDULER}.`),
      ],
      fixes: fixesFor(ctx, scheduler),
    };
  },
});
