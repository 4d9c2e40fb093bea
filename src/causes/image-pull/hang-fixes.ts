import { alwaysPulls } from '../../admission/defaults';
import type { Queue, Standing } from '../../facts/pull-queue';
import { isCached, type Pull } from '../../facts/pulls';
import { allContainers } from '../../kube/requests';
import type { Fix, Step } from '../../model/report';
import { shellQuote } from '../../text/command-line';
import { editableSpec, ownerNoun, qualifiedName, type PodContext } from '../authoring';
import { legacyChangePod, legacyContainerPatch } from '../legacy/change-pod';
import { legacyKeepOff } from '../legacy/elsewhere';
import { legacyChangeKubelet } from '../legacy/kubelet';
import { legacyStopPod } from '../legacy/stop-pod';

export function useCachedImage(ctx: PodContext, { own, queue }: Standing): Fix[] {
  const eager = allContainers(editableSpec(ctx)).filter(alwaysPulls);
  if (!eager.some(({ image }) => image === own.image)) return [];
  const node = ctx.view.optional.get('Node', queue.node).value;
  if (!allContainers(ctx.pod.spec).every(({ image }) => isCached(node, image))) return [];
  const patch = legacyContainerPatch(
    ctx,
    eager.map(({ name }) => ({ name, imagePullPolicy: 'IfNotPresent' })),
  );
  return [
    legacyChangePod(
      ctx,
      `Use the copy of the image that ${queue.node} already has (imagePullPolicy: IfNotPresent)`,
      patch,
    ),
  ];
}

const restartKubelet = (node: string): Step => ({
  description: 'Restart the kubelet, which drops its pulls and leaves running pods alone',
  command: 'systemctl restart kubelet',
  node,
});

export function freeTheQueue({ view, cli }: PodContext, { node }: Queue, [head]: Pull[]): Fix[] {
  if (!head) return [];
  const stoppage =
    head.pod && !head.pod.metadata.deletionTimestamp ? legacyStopPod(view, cli, head.pod, true) : undefined;
  const summary = stoppage
    ? `Free the queue. Deleting ${qualifiedName(head.ref)} alone does not cancel its pull`
    : `Free the queue. The pull of ${qualifiedName(head.ref)} has outlived its pod`;
  const steps = [...(stoppage?.stop ?? []), restartKubelet(node), ...(stoppage?.undo ?? [])];
  return [{ summary, access: 'node', disruptive: stoppage !== undefined && stoppage.undo.length > 0, steps }];
}

export function pullInParallel({ view, cli }: PodContext, { node, slots = 1 }: Queue): Fix[] {
  if (slots === Infinity) return [];
  const settings = slots === 1 ? { serializeImagePulls: false } : { maxParallelImagePulls: slots * 2 };
  const summary = `Set ${slots === 1 ? 'serializeImagePulls: false' : `maxParallelImagePulls: ${slots * 2}`} on ${node}`;
  return [
    {
      summary,
      access: 'node',
      disruptive: false,
      preventive: true,
      steps: legacyChangeKubelet(view, cli, node, settings),
    },
  ];
}

export function hungFixes(ctx: PodContext, standing: Standing): Fix[] {
  const { own, queue, behind } = standing;
  const current = allContainers(ctx.pod.spec).some(({ image }) => image === own.image);
  const otherImage: Fix = {
    summary: `Check that the registry serves ${own.image}, or point ${ownerNoun(ctx)} at one that does`,
    access: 'namespace',
    disruptive: false,
    steps: [
      {
        description: 'Try the image from your own machine; a very large one may only need more time',
        command: `skopeo inspect ${shellQuote(`docker://${own.image}`)}`,
      },
    ],
  };
  const tryOnNode: Step = {
    description: 'See whether the node can pull it at all',
    command: `crictl pull ${shellQuote(own.image)}`,
    node: queue.node,
  };
  const retry: Fix = {
    summary: current
      ? 'Find out why the node gets no answer, then start the pull afresh'
      : 'Cancel the pull of its old image, which a new image does not do',
    access: 'node',
    disruptive: false,
    steps: [...(current ? [tryOnNode] : []), restartKubelet(queue.node)],
  };
  return [
    ...useCachedImage(ctx, standing),
    ...(queue.complete && queue.slots !== undefined ? [] : legacyKeepOff(ctx, queue.node)),
    ...(current ? [otherImage] : []),
    retry,
    ...(behind.length > 0 ? freeTheQueue(ctx, queue, [own]) : []),
    ...(queue.slots === undefined ? [] : pullInParallel(ctx, queue)),
  ];
}
