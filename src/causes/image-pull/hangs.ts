import { describeSlots, queueEvidence, queueOn, type Standing } from '../../facts/pull-queue';
import { isHung, pullOf, type Pull } from '../../facts/pulls';
import { controllerOf } from '../../kube/owners';
import { SECOND } from '../../kube/time';
import {
  defineCause,
  formatDuration,
  listed,
  plural,
  qualifiedName,
  quoteEvent,
  secondary,
  type Detection,
  type Evidence,
  type PodContext,
} from '../authoring';
import { legacyKeepOff } from '../legacy/elsewhere';
import { freeTheQueue, hungFixes, pullInParallel, useCachedImage } from './hang-fixes';

function standingOf({ view, pod, exists, stage, stuckAfter }: PodContext): Standing | undefined {
  const node = pod.spec.nodeName;
  const own = exists && node && stage !== 'admission' ? pullOf(view, pod) : undefined;
  if (!own || !node) return undefined;
  const queue = queueOn(view, node, pod.metadata.namespace, isHung(view, own, stuckAfter));
  if (!queue.pulls.some((pull) => pull.pod === pod)) queue.pulls.push(own);
  // OpenShift 4 pulls in parallel unless it is told otherwise; Kubernetes does not.
  const isOpenShift4 =
    pod.metadata.annotations?.['openshift.io/scc'] !== undefined &&
    pod.status.conditions?.some(({ type }) => type === 'ContainersReady');
  const slots = queue.slots ?? (isOpenShift4 ? Infinity : 1);
  const place = queue.pulls.findIndex((pull) => pull.pod === pod);
  const [holders, behind] = [queue.pulls.slice(0, slots), queue.pulls.slice(slots)];
  if (place < slots) return { own, queue, holders: [], behind };
  // Behind another replica's pull of the same image, the fault is that image, wherever the pod goes.
  const owner = controllerOf(pod)?.uid;
  const twin = holders.find(
    (pull) => owner && pull.image === own.image && pull.pod && controllerOf(pull.pod)?.uid === owner,
  );
  return twin ? { own: twin, queue, holders: [], behind } : { own, queue, holders, behind: [] };
}

function common(
  { view }: PodContext,
  { own, queue }: Standing,
  head: Pull,
): Pick<Detection, 'details' | 'fault' | 'guess'> {
  const waitingSeconds = Math.floor((view.age(own.since) ?? 0) / SECOND);
  const parallelPulls = queue.slots === Infinity ? 'unlimited' : queue.slots;
  const details = {
    node: queue.node,
    image: own.image,
    waitingSeconds,
    parallelPulls,
    queue: queue.pulls.map(({ ref }) => ref),
  };
  return { details, fault: `pull ${queue.node} ${qualifiedName(head.ref)}`, guess: !own.event };
}

const DETAILS = {
  node: 'The node that pulls.',
  image: "The image of this pod's pull.",
  waitingSeconds: 'The time since that pull was asked for.',
  parallelPulls: 'How many pulls the node runs at once, or "unlimited". Absent where that is unknown.',
  queue: 'The pods with a pull in flight on the node, oldest first.',
};

function ownEvidence({ pod }: PodContext, { event, image }: Pull): Evidence {
  if (event) return secondary(quoteEvent(event));
  const text = `Its events have expired. Errors are repeated and a pull is announced only once, so the silence points to the pull of ${image}.`;
  return { source: `pod/${pod.metadata.name}`, text };
}

export const pullQueued = defineCause({
  code: 'image-pull/queued',
  stage: 'image',
  title: "Its image pull waits behind another pod's hung pull.",
  explain:
    'By default a kubelet pulls one image at a time, for all namespaces, and puts no deadline on a pull. A pod that ' +
    'waits its turn shows the same single `Pulling` event as one that is downloading, so the order of those events ' +
    'on the node is the only evidence, and the finding is always `likely`.\n\n' +
    "Deleting the pod at the head does not cancel its pull. Stop it from coming back, then restart the node's " +
    'kubelet. With rights in one namespace, move your own pod to another node, or use an image that the node has.',
  details: DETAILS,
  detect(subject) {
    const standing = standingOf(subject);
    const [head] = standing?.holders ?? [];
    const { view, pod, stuckAfter } = subject;
    if (!standing || !head || !standing.holders.every((pull) => isHung(view, pull, stuckAfter))) return undefined;
    const { queue, holders, own } = standing;
    const whose = head.pod ? qualifiedName(head.ref) : `${qualifiedName(head.ref)}, a pod that has since been deleted`;
    return {
      ...common(subject, standing, head),
      summary: `Its image pull is waiting behind ${holders.length > 1 ? `${holders.length} hung pulls, the oldest that of` : 'the hung pull of'} ${whose}.`,
      confidence: 'likely',
      culprits: holders.map(({ ref }) => ref),
      evidence: [queueEvidence(view, queue, pod), ownEvidence(subject, own)],
      fixes: [
        ...useCachedImage(subject, standing),
        ...legacyKeepOff(subject, queue.node),
        ...freeTheQueue(subject, queue, holders),
        ...pullInParallel(subject, queue),
      ],
    };
  },
});

export const pullHung = defineCause({
  code: 'image-pull/hung',
  stage: 'image',
  title: 'Its image pull has neither finished nor failed.',
  explain:
    'The kubelet puts no deadline on a pull, and only some runtimes end one that makes no progress ' +
    "(containerd's `image_pull_progress_timeout` from 1.7, CRI-O's `pull_progress_timeout`). A stalled registry, proxy " +
    'or firewall therefore leaves the pod in ContainerCreating with no error. A pull younger than `--stuck-after` is ' +
    '`starting`, and a very large image can outlast that and still arrive.\n\n' +
    'On a node that pulls serially, the pull also holds up every later one. Where the events have expired, the pull ' +
    'is inferred from the silence and from the node lacking the image.',
  details: DETAILS,
  detect(subject) {
    const standing = standingOf(subject);
    const { view, pod, stuckAfter } = subject;
    if (!standing || standing.holders.length > 0 || !isHung(view, standing.own, stuckAfter)) return undefined;
    const { own, queue, behind } = standing;
    const victims =
      behind.length > 0
        ? ` It holds up ${plural(behind.length, 'other pod')}: ${listed(
            behind.map(({ ref }) => qualifiedName(ref)),
            3,
          )}.`
        : '';
    const unseen =
      !queue.complete && queue.slots !== Infinity ? ' It may be waiting behind a pod that you cannot see.' : '';
    const shared = queue.pulls.length > 1 && queue.slots !== Infinity;
    return {
      ...common(subject, standing, own),
      summary: `The pull of ${own.image} has neither finished nor failed in ${formatDuration(view.age(own.since) ?? 0)}.${victims}`,
      confidence: own.event && queue.slots === Infinity ? 'confirmed' : 'likely',
      evidence: [
        shared
          ? queueEvidence(view, queue, pod)
          : {
              source: `node/${queue.node}`,
              text:
                describeSlots(queue) +
                (unseen || (queue.slots === Infinity ? '' : ' No older pull is ahead of this one.')),
            },
        ownEvidence(subject, own),
      ],
      fixes: hungFixes(subject, standing),
    };
  },
});
