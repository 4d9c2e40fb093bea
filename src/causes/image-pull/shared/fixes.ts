import { alwaysPulls } from '../../../admission/defaults';
import { isCached } from '../../../facts/pulls';
import { allContainers, type Container } from '../../../kube';
import { adapterOf } from '../../../workloads';
import { editableSpec, editContainers, type FixPlan, type PodContext } from '../../authoring';
import type { PullError } from './errors';

type Change = Partial<Pick<Container, 'image' | 'imagePullPolicy'>>;

/** Changes every container that has the image. Empty where only an injected one has it. */
export function changeContainers(ctx: PodContext, container: Container, summary: string, change: Change): FixPlan[] {
  const changes = allContainers(editableSpec(ctx))
    .filter(({ name, image }) => name === container.name || image === container.image)
    .map(({ name }) => ({ name, ...change }));
  return changes.length > 0 ? [editContainers(ctx, summary, changes)] : [];
}

export function useCachedCopy(ctx: PodContext, { container, image }: PullError): FixPlan[] {
  const { node, view } = ctx;
  if (!node || !alwaysPulls(container) || !isCached(view.optional.get('Node', node).value, image)) return [];
  const summary = `Use the copy that ${node} already has, which may be older`;
  return changeContainers(ctx, container, summary, { imagePullPolicy: 'IfNotPresent' });
}

/** Where an older revision still runs, its image is known to work. */
export function useRunningImage(ctx: PodContext, container: Container): FixPlan[] {
  const { owner, view } = ctx;
  const image = (owner && adapterOf(owner).readyRevisions?.(view.optional, owner))
    ?.flatMap(({ spec }) => allContainers(spec.template.spec))
    .find(({ name, image }) => name === container.name && image !== container.image)?.image;
  return image ? changeContainers(ctx, container, `Go back to ${image}, which still runs`, { image }) : [];
}
