import { quoteEvent } from '../../evidence/quote';
import type { PodContext } from '../../facts/context';
import { openPullIn } from '../../facts/pulls';
import type { Pod } from '../../kube/objects/pod';
import { controllerOf, isControlledBy } from '../../kube/owners';
import { conditionOf, isTerminal, isTerminating } from '../../kube/status';
import { MINUTE, formatDuration, parseTime } from '../../kube/time';
import { refTo } from '../../model/refs';
import type { Evidence, Fix } from '../../model/report';
import { listed } from '../../text/prose';
import { advise, observed } from '../advice';
import { defineCause } from '../cause';
import { podsOfWorkload } from './own-pods';

/** The terminating pods that the controller waits for. Other controllers replace a pod as soon as it is deleted. */
function predecessors(ctx: PodContext): Pod[] {
  const { owners, pod } = ctx;
  const [controller] = owners;
  const top = owners.at(-1);
  if (!controller || !top) return [];
  const leaving = (): Pod[] => podsOfWorkload(ctx).filter(isTerminating);
  if (top.kind === 'StatefulSet') return leaving().filter(({ metadata }) => metadata.name === pod.metadata.name);
  if (top.kind === 'DaemonSet') return leaving().filter((one) => isControlledBy(one, top));
  if (top.spec.strategy?.type !== 'Recreate') return [];
  // The new ReplicaSet is made only afterwards, so the newest one can still be the old one, scaled to zero.
  const isOld = (one: Pod): boolean => controller.spec.replicas === 0 || !isControlledBy(one, controller);
  return leaving().filter((one) => !isTerminal(one) && controllerOf(one) && isOld(one));
}

function hindrance(ctx: PodContext, old: Pod): Evidence {
  const { view } = ctx;
  const { finalizers = [], deletionTimestamp, deletionGracePeriodSeconds: grace } = old.metadata;
  const left = (parseTime(deletionTimestamp) ?? 0) - (view.now ?? Infinity);
  const tell = (text: string): Evidence => observed(`pod/${old.metadata.name}`, text);
  if (finalizers.length > 0 && left <= 0) return tell(`It is held by the finalizer ${listed(finalizers)}.`);
  const name = old.spec.nodeName;
  const node = name && left <= 0 ? view.get('Node', name) : undefined;
  const ready = node?.value && conditionOf(node.value, 'Ready')?.status;
  const events = view.eventsOf(old).items;
  const [pull, kill] = [
    openPullIn(events),
    events.findLast(({ reason }) => /^Failed(KillPod|PreStopHook)$/.test(reason)),
  ];
  if (name && (node?.state === 'absent' || (ready && ready !== 'True')))
    return tell(`Its node ${name} is not ready, so no kubelet confirms that it has stopped.`);
  if (pull) return tell(`Its pull of ${pull.image} has not ended, and deleting a pod does not cancel its pull.`);
  if (kill) return quoteEvent(kill);
  if (left > 0) return tell(`Its grace period of ${grace ?? 30}s ends in ${formatDuration(left)}.`);
  return tell(
    `Its grace period ended ${formatDuration(view.age(deletionTimestamp) ?? 0)} ago; its kubelet cannot stop it or unmount its volumes.`,
  );
}

function release({ cli }: PodContext, old: Pod): Fix {
  const { finalizers = [], name } = old.metadata;
  const force = {
    description: 'Remove the pod without waiting',
    command: cli.on('delete', old, '--force', '--grace-period=0', '--ignore-not-found'),
  };
  const patch = cli.on('patch', old, '--type', 'merge', '-p', JSON.stringify({ metadata: { finalizers: null } }));
  const fix =
    finalizers.length > 0
      ? advise(
          'namespace',
          `Drop the finalizers of ${name}, which skips their clean-up`,
          { description: 'Drop them', command: patch },
          ...(isTerminal(old) ? [] : [force]),
        )
      : advise('namespace', `Force ${name} out, once you are sure that it no longer runs`, force);
  return { ...fix, disruptive: !isTerminal(old) && old.status.phase !== 'Pending' };
}

export const terminatingPod = defineCause({
  code: 'workload/terminating-pod',
  title: "The pod's predecessor has not finished terminating.",
  explain:
    'A StatefulSet, a DaemonSet and a Deployment with strategy Recreate create the new pod only when the old one is ' +
    'gone. That is a note during an ordinary rollout, and a blocker after --stuck-after; unless that is under a minute, a pod may first use up its grace period. A pod stays Terminating ' +
    'because of a finalizer, a node that is down, a hung image pull, or a volume that will not unmount. Forcing it ' +
    'out while it still runs can give two pods the same identity and data.',
  details: { pods: 'The pods that are terminating.' },
  stage: 'creation',
  detect(subject) {
    const pods = subject.exists || subject.predicted ? [] : predecessors(subject);
    const [old] = pods;
    if (!old) return undefined;
    const names = pods.map(({ metadata }) => metadata.name);
    const isInGrace =
      (parseTime(old.metadata.deletionTimestamp) ?? 0) > (subject.view.now ?? 0) && old.status.phase !== 'Pending';
    return {
      summary: `The ${subject.owners.at(-1)?.kind ?? 'controller'} waits for ${listed(names, 2)} to finish terminating.`,
      transient: true,
      // A pod may take all of its grace period, however long that is.
      ...(isInGrace && subject.stuckAfter >= MINUTE && { severity: 'note' }),
      rank: subject.createError ? 2 : -2,
      details: { pods: names },
      culprits: pods.map(refTo),
      evidence: [hindrance(subject, old)],
      fixes: [release(subject, old)],
    };
  },
});
