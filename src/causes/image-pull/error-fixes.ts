import { alwaysPulls } from '../../admission/defaults';
import type { PullError } from '../../facts/pull-errors';
import { isCached } from '../../facts/pulls';
import { isControlledBy } from '../../kube/owners';
import { allContainers } from '../../kube/requests';
import { formatSelector } from '../../kube/selectors';
import type { Fix } from '../../model/report';
import { editableSpec, type PodContext } from '../authoring';
import { legacyChangePod, legacyContainerPatch } from '../legacy/change-pod';

/** Changes every container that has the image. Empty where only an injected one has it. */
export function changeContainers(ctx: PodContext, { container }: PullError, summary: string, change: object): Fix[] {
  const changes = allContainers(editableSpec(ctx))
    .filter(({ name, image }) => name === container.name || image === container.image)
    .map(({ name }) => ({ name, ...change }));
  return changes.length > 0 ? [legacyChangePod(ctx, summary, legacyContainerPatch(ctx, changes))] : [];
}

export function useCachedCopy(ctx: PodContext, error: PullError): Fix[] {
  const name = ctx.pod.spec.nodeName;
  if (!name || !alwaysPulls(error.container)) return [];
  if (!isCached(ctx.view.optional.get('Node', name).value, error.image)) return [];
  const summary = `Use the copy that ${name} already has, which may be older`;
  return changeContainers(ctx, error, summary, { imagePullPolicy: 'IfNotPresent' });
}

/** Where an older revision of a Deployment still runs, its image is known to work. */
export function useRunningImage(ctx: PodContext, error: PullError): Fix[] {
  const top = ctx.owners.at(-1);
  if (top?.kind !== 'Deployment' || !top.spec.selector) return [];
  const scope = { namespace: top.metadata.namespace, labels: formatSelector(top.spec.selector) };
  const image = ctx.view.optional
    .list('ReplicaSet', scope)
    .items.filter((set) => isControlledBy(set, top) && set.status.readyReplicas)
    .flatMap(({ spec }) => allContainers(spec.template.spec))
    .find(({ name, image }) => name === error.container.name && image !== error.container.image)?.image;
  return image ? changeContainers(ctx, error, `Go back to ${image}, which still runs`, { image }) : [];
}
