import { queueEvidence } from '../../evidence/pull-queue';
import { isHung } from '../../facts/pulls';
import { defineCause, keepOffNode, qualifiedName } from '../authoring';
import { pullEvidence, QUEUE_DETAILS, queueFields, queuePositionOf } from './shared/queue';
import { freeTheQueue, pullInParallel, skipPullQueue } from './shared/queue-fixes';

export default defineCause({
  code: 'image-pull/queued',
  stage: 'image',
  title: "Its image pull waits behind another pod's hung pull.",
  explain:
    'By default a kubelet pulls one image at a time, for all namespaces, with no deadline. A waiting pod shows the ' +
    'same `Pulling` event as a downloading one. Only their order is evidence, so the finding is `likely`.\n\n' +
    'Deleting the first pod does not cancel its pull. Stop it from coming back, then restart the kubelet. With ' +
    'rights in one namespace, move your pod to another node, or use an image that the node has.',
  details: QUEUE_DETAILS,
  detect(ctx) {
    const { view, pod, stuckAfter } = ctx;
    const position = queuePositionOf(ctx);
    const head = position?.ahead[0];
    if (!head || !position.ahead.every((other) => isHung(view, other, stuckAfter))) return undefined;
    const { queue, ahead, pull } = position;
    const whose = head.pod ? qualifiedName(head.ref) : `${qualifiedName(head.ref)}, a pod that has since been deleted`;
    return {
      ...queueFields(ctx, position),
      summary: `Its image pull is waiting behind ${ahead.length > 1 ? `${ahead.length} hung pulls, the oldest that of` : 'the hung pull of'} ${whose}.`,
      confidence: 'likely',
      culprits: ahead.map(({ ref }) => ref),
      evidence: [queueEvidence(view, queue, pod), pullEvidence(ctx, pull)],
      fixes: [
        ...skipPullQueue(ctx, queue, pull),
        ...keepOffNode(ctx, queue.node),
        freeTheQueue(ctx, queue, head),
        ...pullInParallel(queue),
      ],
    };
  },
});
