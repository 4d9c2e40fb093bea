import { alwaysPulls } from '../../../admission/defaults';
import type { Queue } from '../../../facts/pull-queue';
import { isCached, type Pull } from '../../../facts/pulls';
import { stopPod } from '../../../fixes/stop-pod';
import { allContainers } from '../../../kube';
import { editableSpec, editContainers, fix, qualifiedName, runOnNode } from '../../authoring';
import type { Action, FixPlan, PodContext } from '../../authoring';

export function useCachedImage(ctx: PodContext, { node }: Queue, own: Pull): FixPlan[] {
  const eager = allContainers(editableSpec(ctx)).filter(alwaysPulls);
  if (!eager.some(({ image }) => image === own.image)) return [];
  const object = ctx.view.optional.get('Node', node).value;
  if (!allContainers(ctx.pod.spec).every(({ image }) => isCached(object, image))) return [];
  const summary = `Use the copy of the image that ${node} already has (imagePullPolicy: IfNotPresent)`;
  const changes = eager.map(({ name }) => ({ name, imagePullPolicy: 'IfNotPresent' }));
  return [editContainers(ctx, summary, changes)];
}

export const restartToEndPull = ({ node }: Queue): Action =>
  runOnNode(
    'Restart the kubelet, which drops its pulls and leaves running pods alone',
    node,
    'systemctl restart kubelet',
  );

export function freeTheQueue({ view }: PodContext, queue: Queue, { pod, ref }: Pull): FixPlan {
  const restart = restartToEndPull(queue);
  if (!pod || pod.metadata.deletionTimestamp)
    return fix('node', `Free the queue. The pull of ${qualifiedName(ref)} has outlived its pod`, restart);
  const { stop, undo } = stopPod(view, pod, true);
  const summary = `Free the queue. Deleting ${qualifiedName(ref)} alone does not cancel its pull`;
  return fix('node', summary, ...stop, restart, ...undo);
}

export function pullInParallel({ node, slots = 1 }: Queue): FixPlan[] {
  if (slots === Infinity) return [];
  const [key, value] = slots === 1 ? ['serializeImagePulls', false] : ['maxParallelImagePulls', slots * 2];
  const change: Action = { do: 'setKubelet', node, settings: { [key]: value } };
  return [{ ...fix('node', `Set ${key}: ${String(value)} on ${node}`, change), preventive: true }];
}
