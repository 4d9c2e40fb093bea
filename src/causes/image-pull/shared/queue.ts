import { queueOn, type Queue } from '../../../facts/pull-queue';
import { isHung, ownPull, type Pull } from '../../../facts/pulls';
import { controllerOf, SECOND } from '../../../kube';
import { observed, quoteEvent, secondary, type Detection, type Evidence, type PodContext } from '../../authoring';

/** The pod's pull, and its place among the others on its node. */
interface QueuePosition {
  own: Pull;
  queue: Queue;
  /** The pulls that it waits for; none where it runs. */
  holders: Pull[];
  /** The pulls that wait for it. */
  behind: Pull[];
}

export function queuePositionOf(ctx: PodContext): QueuePosition | undefined {
  const { view, pod, node, stuckAfter } = ctx;
  const own = ownPull(ctx);
  if (!own || !node) return undefined;
  const queue = queueOn(view, node, pod.metadata.namespace, isHung(view, own, stuckAfter));
  if (!queue.pulls.some((pull) => pull.pod === pod)) queue.pulls.push(own);
  // OpenShift 4 pulls in parallel by default; Kubernetes does not.
  const isOpenShift4 =
    pod.metadata.annotations?.['openshift.io/scc'] !== undefined &&
    pod.status.conditions?.some(({ type }) => type === 'ContainersReady');
  const slots = queue.slots ?? (isOpenShift4 ? Infinity : 1);
  const place = queue.pulls.findIndex((pull) => pull.pod === pod);
  const [holders, behind] = [queue.pulls.slice(0, slots), queue.pulls.slice(slots)];
  if (place < slots) return { own, queue, holders: [], behind };
  // Behind another replica's pull of the same image, the fault is that image, wherever the pod goes.
  const owner = controllerOf(pod)?.uid;
  const isReplica = (pull: Pull) => owner && pull.pod && controllerOf(pull.pod)?.uid === owner;
  const same = holders.find((pull) => pull.image === own.image && isReplica(pull));
  return same ? { own: same, queue, holders: [], behind } : { own, queue, holders, behind: [] };
}

export const QUEUE_DETAILS = {
  node: 'The node that pulls.',
  image: "The image of this pod's pull.",
  waitingSeconds: 'The time since that pull was asked for.',
  parallelPulls: 'How many pulls the node runs at once, or "unlimited". Absent where that is unknown.',
  queue: 'The pods with a pull in flight on the node, oldest first.',
};

/** What the findings of a hung pull and of a queued one have in common. */
export function queueFields({ view }: PodContext, { own, queue, holders }: QueuePosition): Partial<Detection> {
  const details = {
    node: queue.node,
    image: own.image,
    waitingSeconds: Math.floor((view.age(own.since) ?? 0) / SECOND),
    parallelPulls: queue.slots === Infinity ? 'unlimited' : queue.slots,
    queue: queue.pulls.map(({ ref }) => ref),
  };
  return { details, blockedBy: [(holders[0] ?? own).ref], basis: own.event ? 'reported' : 'inferred' };
}

export function pullEvidence({ pod }: PodContext, { event, image }: Pull): Evidence {
  if (event) return secondary(quoteEvent(event));
  const text = `Its events have expired. Errors are repeated and a pull is announced only once, so the silence points to the pull of ${image}.`;
  return observed(`pod/${pod.metadata.name}`, text);
}
