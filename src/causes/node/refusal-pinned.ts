import { controllerOf } from '../../kube/owners';
import { formatBytes, formatQuantity, isBytes, parseResources, toUnits, type Quantity } from '../../kube/quantity';
import { allContainers } from '../../kube/requests';
import { formatTaint, matchesNodeAffinity, untoleratedTaints } from '../../kube/selectors';
import type { Fix } from '../../model/report';
import { NodeInfo, chargeOf } from '../../scheduler/cluster';
import { clash, hostPortsOf } from '../../scheduler/filters/node-ports';
import { isSamePod } from '../../scheduler/replay';
import { editableSpec, nodeRefs, observed, type Detection, type PodContext } from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyChangePod, legacyContainerPatch } from '../legacy/change-pod';

export interface Shortage {
  resource: string;
  requested: Quantity;
  used: Quantity;
  allocatable: Quantity;
}

export function describeShortage({ resource, requested, used, allocatable }: Shortage): string {
  const show = (amount: Quantity): string => formatQuantity(amount, resource);
  if (resource === 'pods') return `the node already has ${show(used)} of its ${show(allocatable)} pods`;
  const rounded = (amount: Quantity): string => (isBytes(resource) ? formatBytes(toUnits(amount)) : show(amount));
  const free = allocatable > used ? allocatable - used : 0n;
  return `it requests ${show(requested)} of ${resource}, and ${rounded(free)} of the node's ${rounded(allocatable)} is free`;
}

/** Only where one container makes the whole request. A device's request must equal its limit. */
export function askForLess(ctx: PodContext, { resource, requested, used, allocatable }: Shortage): Fix[] {
  if (resource === 'pods' || allocatable <= used) return [];
  const free = formatQuantity(allocatable - used, resource);
  const summary = `Lower the ${resource} request to ${free} or less`;
  const askers = allContainers(ctx.pod.spec).filter(({ resources }) =>
    parseResources(resources?.requests).get(resource),
  );
  const [only] = askers;
  if (!only || askers.length > 1 || parseResources(only.resources?.requests).get(resource) !== requested)
    return [legacyAdvise('namespace', summary)];
  const resources = {
    requests: { [resource]: free },
    ...(/\/|hugepages/.test(resource) && { limits: { [resource]: free } }),
  };
  return [legacyChangePod(ctx, summary, legacyContainerPatch(ctx, [{ name: only.name, resources }]))];
}

export const unpin = (ctx: PodContext): Fix =>
  legacyChangePod(ctx, 'Remove spec.nodeName, so that the scheduler finds a node that fits', {
    spec: { nodeName: null },
  });

/** Whether its author chose the node. A refused pod loses its conditions, so for a bare pod only events tell. */
export function isPinned(ctx: PodContext): boolean | undefined {
  const { pod, owners, events } = ctx;
  if (owners.length > 0) return owners[0]?.partial ? undefined : editableSpec(ctx).nodeName !== undefined;
  if (controllerOf(pod)?.kind === 'Node' || events.some(({ reason }) => reason === 'Scheduled')) return false;
  return undefined;
}

/** Mirrors the kubelet's general predicates. A kubelet ignores an extended resource that its node does not list. */
function objection(ctx: PodContext, info: NodeInfo): { what: string; shortage?: Shortage } | undefined {
  const { pod } = ctx;
  const shortage = [...chargeOf(pod)]
    .filter(([resource, requested]) => requested > 0n && info.allocatable.has(resource))
    .map(([resource, requested]) => ({
      resource,
      requested,
      used: info.requested.get(resource) ?? 0n,
      allocatable: info.allocatable.get(resource) ?? 0n,
    }))
    .find(({ requested, used, allocatable }) => requested > allocatable - used);
  if (shortage) return { what: describeShortage(shortage), shortage };
  if (!matchesNodeAffinity(pod.spec, info.node))
    return { what: "the node's labels do not match its node selector or affinity" };
  const taken = info.pods.flatMap((other) => hostPortsOf(other));
  const port = hostPortsOf(pod).find((wanted) => taken.some((held) => clash(wanted, held)));
  if (port) return { what: `another pod there has the host port ${port.port}` };
  // Admission gives every pod a toleration for a node that is not ready.
  const taint = untoleratedTaints(pod.spec, info.node).find(
    ({ key, effect }) => effect === 'NoExecute' && !/\/(not-ready|unreachable)$/.test(key),
  );
  return taint && { what: `it does not tolerate the taint ${formatTaint(taint)}` };
}

/** What the kubelet will say to a pod that bypasses the scheduler. */
export function predictRefusal(ctx: PodContext): Detection | undefined {
  const { view, pod, exists, rollout } = ctx;
  const name = pod.spec.nodeName;
  const node = name && !exists && !pod.partial ? view.get('Node', name).value : undefined;
  if (!name || !node || node.partial) return undefined;
  const staying = view
    .podsOn(name)
    .items.filter((other) => !isSamePod(other, pod) && !rollout?.replaces.some((old) => isSamePod(old, other)));
  const found = objection(ctx, new NodeInfo(node, staying, true));
  if (!found) return undefined;
  return {
    summary: `The kubelet on ${name} will refuse it: ${found.what}.`,
    rank: 1,
    culprits: nodeRefs(ctx),
    evidence: [
      observed('spec', 'spec.nodeName bypasses the scheduler, so the pod fails where it would otherwise wait.'),
    ],
    fixes: [...(found.shortage ? askForLess(ctx, found.shortage) : []), unpin(ctx)],
  };
}
