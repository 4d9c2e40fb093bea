import { allContainers, formatQuantity, formatRounded, groupBy, isSidecar } from '../../kube';
import type { Container, PodSpec, Quantity } from '../../kube';
import { candidateNodes, freeOf, isFeasible, ofKind, scheduledRequests } from '../../scheduler';
import type { NodeInfo, NodeResult, Obstacle } from '../../scheduler';
import { amountOf, isExtended, requestOf } from '../../scheduler/lower-request';
import { nearKeys } from '../../scheduler/near-labels';
import { defineCause, fix, getObjects, listed, observedIf, plural, qualifiedName, refTo } from '../authoring';
import type { Action, Evidence, Pod } from '../authoring';
import { onFilterFailure, type FilterContext, type FilterDraft } from '../shared/filter-failure';

type InsufficientResource = Obstacle<'resources'> & { info: NodeInfo };

const MAX_HOLDERS = 3;

function holdersOn({ pods }: NodeInfo, resource: string): { pod: Pod; held: Quantity }[] {
  return pods
    .map((pod) => ({ pod, held: scheduledRequests(pod).get(resource) ?? 0n }))
    .filter(({ held }) => held > 0n)
    .sort((a, b) => Number(b.held - a.held))
    .slice(0, MAX_HOLDERS);
}

function roleOf(container: Container, { containers }: PodSpec): string {
  if (isSidecar(container)) return 'sidecar ';
  return containers.includes(container) ? '' : 'init container ';
}

/** How a request comes about, where it is not simply one container's. */
function breakdown({ spec, metadata }: Pod, resource: string): Evidence[] {
  const amount = (quantity: Quantity): string => formatQuantity(quantity, resource);
  const overhead = amountOf(spec.overhead, resource);
  const own = allContainers(spec)
    .filter((container) => requestOf(container, resource) > 0n)
    .map((container) => `${roleOf(container, spec)}${container.name} ${amount(requestOf(container, resource))}`);
  const podLevel = requestOf(spec, resource);
  const parts = [
    ...(podLevel ? [`the pod-level request ${amount(podLevel)}`] : own),
    ...(overhead ? [`overhead ${amount(overhead)}`] : []),
  ];
  const hasInit = !podLevel && spec.initContainers?.some((one) => !isSidecar(one) && requestOf(one, resource) > 0n);
  const defaulted = metadata.annotations?.['kubernetes.io/limit-ranger']?.includes(resource);
  const origin = `The request comes from ${listed(parts)}.${hasInit ? ' An init container counts on its own, not on top.' : ''}`;
  return [
    ...observedIf(parts.length > 1 || hasInit || podLevel, 'pod', origin),
    ...observedIf(defaulted, 'pod', `A LimitRange supplied a default for ${resource}.`),
  ];
}

function notOffered({ cluster: { nodes } }: FilterContext, { resource, requested }: InsufficientResource): FilterDraft {
  const details = { resource, requested: formatQuantity(requested, resource) };
  const namesWhere = (test: (amount?: Quantity) => boolean): string[] =>
    nodes.filter(({ allocatable }) => test(allocatable.get(resource))).map(({ name }) => name);
  const [elsewhere, lapsed] = [namesWhere(Boolean), namesWhere((amount) => amount === 0n)];
  const offered = nodes.flatMap(({ allocatable }) => [...allocatable.keys()].filter((name) => allocatable.get(name)));
  const near = nearKeys(resource, [...new Set(offered)]);
  const isPages = resource.startsWith('hugepages-');
  const unselected = `Only ${listed(elsewhere, 3)} can give it, and the pod does not select ${elsewhere.length > 1 ? 'those' : 'that node'}.`;
  const stopped = `${listed(lapsed, 3)} once had it and now ${lapsed.length > 1 ? 'advertise' : 'advertises'} 0, as when a device plugin has stopped.`;
  const plugins = getObjects('Look for its pods', { resource: 'daemonsets' }, '-A');
  return {
    summary: `It requests ${details.requested} ${resource}, which no node ${elsewhere.length > 0 ? 'that it selects ' : ''}advertises.`,
    details: { ...details, shape: 'not-offered' },
    blockedBy: ['not offered', resource],
    evidence: [
      ...observedIf(elsewhere.length > 0, 'nodes', unselected),
      ...observedIf(near.length > 0, 'nodes', `Nodes do offer ${listed(near)}.`),
      ...observedIf(!isPages && lapsed.length > 0, 'nodes', stopped),
    ],
    fixes: [
      near[0]
        ? fix('namespace', `Request ${near[0]} in place of ${resource}`)
        : fix('namespace', `Remove the request and the limit for ${resource}, if the pod can do without`),
      isPages
        ? fix('node', `Reserve ${resource} on a node, and restart its kubelet`)
        : fix('cluster', `Add a node with that device, or mend the device plugin that advertises ${resource}`, plugins),
    ],
  };
}

function tooLarge(
  { pod, cluster }: FilterContext,
  shortfalls: InsufficientResource[],
  largest: InsufficientResource,
): FilterDraft {
  const { resource, requested, allocatable } = largest;
  const node = largest.info.name;
  const formatExact = (quantity: Quantity): string => formatQuantity(quantity, resource);
  const [asked, most] = [formatRounded(requested, resource, 'up'), formatRounded(allocatable, resource)];
  const fitsElsewhere = cluster.nodes.some((other) => (other.allocatable.get(resource) ?? 0n) >= requested);
  const lacksUnit = resource === 'cpu' && requested >= 100_000n && !asked.endsWith('m');
  const size = shortfalls.length > 1 ? `the largest, ${node}, has ${most}` : `${node} has ${most}`;
  return {
    summary: `It requests ${asked} ${resource}, more than any node ${fitsElsewhere ? 'that it can use ' : ''}has even when empty: ${size}.`,
    details: {
      resource,
      requested: formatExact(requested),
      allocatable: formatExact(allocatable),
      node,
      shape: 'too-large',
    },
    evidence: [
      ...observedIf(lacksUnit, 'pod', `That is ${asked} whole cores. Was ${asked}m meant?`),
      ...breakdown(pod, resource),
    ],
    fixes: [
      fix('namespace', `Lower the ${resource} request below ${most}, less what other pods hold`),
      fix('cluster', `Add a node with more than ${asked} ${resource} allocatable`),
    ],
  };
}

function noRoom(
  { pod, results, failure, obstacles }: FilterContext,
  shortfalls: InsufficientResource[],
  mostFree: InsufficientResource,
): FilterDraft {
  const { resource, requested, info } = mostFree;
  const formatExact = (quantity: Quantity): string => formatQuantity(quantity, resource);
  const amount = (quantity: Quantity): string => formatRounded(quantity, resource);
  const total = shortfalls.reduce((sum, one) => sum + freeOf(one), 0n);
  const isFragmented = total >= requested && shortfalls.every((one) => one.exact);
  const free = `${mostFree.exact ? '' : 'at most '}${amount(freeOf(mostFree))}`;
  const nodes = `the ${shortfalls.length} nodes that it could ${candidateNodes(results).length > shortfalls.length ? 'otherwise ' : ''}use`;
  const state = isFragmented
    ? `no one node has that much free: of ${amount(total)} in all, ${info.name} has most, ${free}`
    : `${nodes} are full${freeOf(mostFree) ? `: ${info.name} has most free, ${free}` : ''}`;
  const holders = holdersOn(info, resource);
  const largestConsumers = listed(
    holders.map(({ pod: holder, held }) => `${qualifiedName(refTo(holder))} (${amount(held)})`),
  );
  const isPart = shortfalls.length < failure.results.length;
  const fullness = isFragmented ? 'fragmented' : 'full';
  const shape = isPart ? 'mixed' : fullness;
  const others = listed([...new Set(ofKind(obstacles, 'resources').map((one) => one.resource))]);
  const lacking = formatRounded(requested + mostFree.used - mostFree.allocatable, resource, 'up');
  const hint = `Requests count, not use. The largest on ${info.name}: ${largestConsumers}.`;
  return {
    summary: isPart
      ? `No one node has enough free of all that it requests: each lacks some of ${others}.`
      : `It requests ${formatRounded(requested, resource, 'up')} ${resource}, but ${shortfalls.length > 1 ? state : `${info.name} has ${freeOf(mostFree) ? `only ${free}` : 'none'} free`}.`,
    details: {
      resource,
      requested: formatExact(requested),
      free: formatExact(freeOf(mostFree)),
      node: info.name,
      shape,
    },
    blockedBy: [resource, refTo(info.node)],
    culprits: holders.map((holder) => refTo(holder.pod)),
    evidence: [...breakdown(pod, resource), ...observedIf(largestConsumers, `node/${info.name}`, hint)],
    fixes: [fix('cluster', `Free ${lacking} ${resource} on ${info.name} by moving or shrinking pods, or add a node`)],
  };
}

const SEE_NODES: Action = { do: 'ask', description: 'See what each node has left', command: 'node-conditions' };

function noSlots({ nodesPhrase, isSingular }: FilterContext, { allocatable }: InsufficientResource): FilterDraft {
  const most = formatQuantity(allocatable, 'pods');
  return {
    summary: `${nodesPhrase} already ${isSingular ? 'runs as many pods as it' : 'run as many pods as they'} may (maxPods: ${most}).`,
    details: { resource: 'pods', allocatable: most, shape: 'full' },
    blockedBy: ['pods'],
    fixes: [fix('cluster', "Remove pods, add a node, or raise the kubelet's maxPods", SEE_NODES)],
  };
}

function asReported({ pod, failure }: FilterContext): FilterDraft {
  const short = failure.unconfirmedReasons.toSorted((a, b) => (b.count ?? 0) - (a.count ?? 0));
  const lacks = short.map(({ resource = 'resources', count = 1 }) => {
    const asked = scheduledRequests(pod).get(resource);
    const room = asked ? `less than ${formatRounded(asked, resource, 'up')}` : 'too little';
    const what = resource === 'pods' ? 'no free pod slot' : `${room} ${resource} free`;
    return `${plural(count, 'node has', 'nodes have')} ${what}`;
  });
  const resource = short[0]?.resource ?? 'resource';
  const own = short.flatMap((reason) => reason.resource ?? []).filter((name) => name !== 'pods');
  const device = own.find(isExtended);
  const lower = `Lower its ${listed(own)} request, or scale down other workloads; requests count, not use`;
  return {
    summary: `It finds no room: ${listed(lacks)}.`,
    details: { resource, shape: 'unknown' },
    blockedBy: [resource],
    evidence: [
      ...breakdown(pod, resource),
      ...observedIf(device, 'replay', `Nodes that advertise no ${device} at all count among them.`),
    ],
    fixes: [
      ...(own.length > 0 ? [fix('namespace', lower)] : []),
      fix('cluster', 'Free some room, or add a node', SEE_NODES),
    ],
  };
}

/** One entry for each node that lacks the resource which most nodes lack. A tie goes to what they could never give. */
function scarcestResource({ failure }: FilterContext): InsufficientResource[] {
  const all = failure.results.flatMap(({ obstacles, info }) =>
    ofKind(obstacles, 'resources').map((one) => ({ ...one, info })),
  );
  const countTooSmall = (group: InsufficientResource[]): number =>
    group.filter(({ requested, allocatable }) => requested > allocatable).length;
  const groups = [...groupBy(all, ({ resource }) => resource).values()];
  return groups.sort((a, b) => b.length - a.length || countTooSmall(b) - countTooSmall(a))[0] ?? [];
}

function explain(filter: FilterContext): FilterDraft {
  const { failure, cluster, results } = filter;
  const shortfalls = scarcestResource(filter);
  const [mostFree] = shortfalls.toSorted((a, b) => Number(freeOf(b) - freeOf(a)));
  const [largest] = shortfalls.toSorted((a, b) => Number(b.allocatable - a.allocatable));
  const schedulerCountsMoreNodes = (failure.unconfirmedReasons[0]?.count ?? 0) > shortfalls.length;
  if (!mostFree || !largest || schedulerCountsMoreNodes) return asReported(filter);

  const { resource, requested } = mostFree;
  const isEverywhere = shortfalls.length === failure.results.length;
  if (resource === 'pods' && isEverywhere) return noSlots(filter, mostFree);
  // To say that no node could ever take it, every node must have been seen.
  const isShortOnAllNodes = cluster.hasAllNodes && isEverywhere && !results.some(isFeasible);
  if (isShortOnAllNodes && largest.allocatable === 0n && isExtended(resource)) return notOffered(filter, largest);
  const isTooSmall = ({ info }: NodeResult): boolean => (info.allocatable.get(resource) ?? 0n) < requested;
  if (isShortOnAllNodes && candidateNodes(results).every(isTooSmall)) return tooLarge(filter, shortfalls, largest);
  return noRoom(filter, shortfalls, mostFree);
}

export default defineCause({
  code: 'scheduling/resources',
  title: 'No node has room for what the pod requests.',
  explain:
    "The scheduler subtracts the requests of a node's pods, terminating ones too, from its allocatable. Actual use and limits play no part. Sidecars add to the containers, an ordinary init container counts on its own, and a RuntimeClass adds overhead.\n\nA request larger than any node needs lowering, or a larger node. If the free room is only scattered, moving one pod can be enough. A device such as a GPU exists only while its plugin advertises it.",
  details: {
    resource: 'The resource that is short on most nodes; `pods` for pod slots.',
    requested: 'What the pod requests of it.',
    shape:
      '`too-large`, `not-offered`, `fragmented`, `full`, `mixed` (different nodes lack different resources) or `unknown`.',
    node: 'The node that comes closest.',
    free: 'What that node has free.',
    allocatable: 'What that node has in all.',
  },
  stage: 'scheduling',
  detect: onFilterFailure(explain),
});
