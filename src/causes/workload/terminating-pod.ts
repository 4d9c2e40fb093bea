import { openPullIn } from '../../facts/pulls';
import { podsOfWorkload } from '../../facts/workload-pods';
import { conditionOf, isTerminal, isTerminating, MINUTE, parseTime } from '../../kube';
import { adapterOf } from '../../workloads';
import { defineCause, fix, formatDuration, listed, observed, patchObject, quoteEvent, refTo } from '../authoring';
import type { Action, Evidence, FixPlan, Pod, PodContext } from '../authoring';

/** The terminating pods that the controller waits for. Most controllers replace a pod as soon as it is deleted. */
function predecessors(ctx: PodContext): Pod[] {
  const { owner, controller, pod } = ctx;
  const isAwaited = owner && controller && adapterOf(owner).awaitsDeletionOf?.(owner, controller, pod);
  return isAwaited ? podsOfWorkload(ctx).filter(isTerminating).filter(isAwaited) : [];
}

function whyItStays(ctx: PodContext, old: Pod): Evidence {
  const { view } = ctx;
  const { finalizers = [], deletionTimestamp, deletionGracePeriodSeconds: grace } = old.metadata;
  const left = (parseTime(deletionTimestamp) ?? 0) - (view.now ?? Infinity);
  const because = (text: string): Evidence => observed(`pod/${old.metadata.name}`, text);
  if (finalizers.length > 0 && left <= 0) return because(`It is held by the finalizer ${listed(finalizers)}.`);
  const name = old.spec.nodeName;
  const node = name && left <= 0 ? view.get('Node', name) : undefined;
  const ready = node?.value && conditionOf(node.value, 'Ready')?.status;
  const events = view.eventsOf(old).items;
  const [pull, kill] = [
    openPullIn(events),
    events.findLast(({ reason }) => /^Failed(KillPod|PreStopHook)$/.test(reason)),
  ];
  if (name && (node?.state === 'absent' || (ready && ready !== 'True')))
    return because(`Its node ${name} is not ready, so no kubelet confirms that it has stopped.`);
  if (pull) return because(`Its pull of ${pull.image} has not ended, and deleting a pod does not cancel its pull.`);
  if (kill) return quoteEvent(kill);
  if (left > 0) return because(`Its grace period of ${grace ?? 30}s ends in ${formatDuration(left)}.`);
  return because(
    `Its grace period ended ${formatDuration(view.age(deletionTimestamp) ?? 0)} ago; its kubelet cannot stop it or unmount its volumes.`,
  );
}

function release(old: Pod): FixPlan {
  const { finalizers = [], name } = old.metadata;
  const target = refTo(old);
  const disruptive = !isTerminal(old) && old.status.phase !== 'Pending';
  const force: Action = {
    do: 'delete',
    description: 'Remove the pod without waiting',
    target,
    mode: 'force',
    mayBeGone: true,
    disruptive,
  };
  if (finalizers.length === 0)
    return fix('namespace', `Force ${name} out, once you are sure that it no longer runs`, force);
  const drop = patchObject('Drop them', target, { metadata: { finalizers: null } }, { merge: true });
  return fix(
    'namespace',
    `Drop the finalizers of ${name}, which skips their clean-up`,
    drop,
    ...(isTerminal(old) ? [] : [force]),
  );
}

export default defineCause({
  code: 'workload/terminating-pod',
  title: "The pod's predecessor has not finished terminating.",
  explain:
    'A StatefulSet, a DaemonSet and a Deployment with strategy Recreate create the new pod only when the old one is ' +
    'gone. That is a note during an ordinary rollout, and a blocker after --stuck-after; unless that is under a minute, a pod may first use up its grace period. A pod stays Terminating ' +
    'because of a finalizer, a node that is down, a hung image pull, or a volume that will not unmount. Forcing it ' +
    'out while it still runs can give two pods the same identity and data.',
  details: { pods: 'The pods that are terminating.' },
  stage: 'creation',
  detect(ctx) {
    const pods = ctx.exists || ctx.predicted ? [] : predecessors(ctx);
    const [old] = pods;
    if (!old) return undefined;
    const names = pods.map(({ metadata }) => metadata.name);
    const isInGrace =
      (parseTime(old.metadata.deletionTimestamp) ?? 0) > (ctx.view.now ?? 0) && old.status.phase !== 'Pending';
    return {
      summary: `The ${ctx.owners.at(-1)?.kind ?? 'controller'} waits for ${listed(names, 2)} to finish terminating.`,
      state: 'waiting',
      // A pod may take all of its grace period, however long that is.
      ...(isInGrace && ctx.stuckAfter >= MINUTE && { severity: 'note' }),
      details: { pods: names },
      culprits: pods.map(refTo),
      evidence: [whyItStays(ctx, old)],
      fixes: [release(old)],
    };
  },
});
