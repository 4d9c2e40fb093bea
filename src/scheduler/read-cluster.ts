import { groupBy, matchesNodeAffinity, minorOf, type Node, type Pod } from '../kube';
import { ACTIVE, type Listing, type View } from '../snapshot/view';
import { claimsOf } from './claims';
import { NodeInfo, type Cluster } from './cluster';
import { affinityTerms, antiAffinityTerms } from './filters/inter-pod-affinity';
import { hardConstraints } from './filters/pod-topology-spread';
import { isExclusive } from './filters/volume-restrictions';

/** Up to this many nodes' pods are read node by node, where that spares reading at least as many others'. */
const FEW_NODES = 30;
const SMALL_CLUSTER = 10;

export const podsIn = (view: View, namespace: string | undefined): Listing<Pod> =>
  view.list('Pod', { namespace, fields: ACTIVE });

const nominatedAmong = (pods: readonly Pod[]): Cluster['nominated'] =>
  groupBy(
    pods.filter(({ spec, status }) => !spec.nodeName && status.nominatedNodeName),
    ({ status }) => status.nominatedNodeName,
  );

const newestMinor = (nodes: readonly Node[]): number =>
  nodes.reduce((newest, { status }) => Math.max(newest, minorOf(status.nodeInfo?.kubeletVersion) ?? 0), 0) || Infinity;

/** These nodes, with no pod read. */
export function clusterOf(view: View, nodes: readonly Node[], hasAllNodes: boolean): Cluster {
  const infos = nodes.map((node) => new NodeInfo(node, [], false));
  return { view, nodes: infos, hasAllNodes, hasAllPods: () => false, nominated: new Map(), minor: newestMinor(nodes) };
}

function emptyNodes(view: View): Cluster {
  const { items, complete } = view.list('Node');
  return clusterOf(view, items, complete);
}

function filledNodes(view: View): Pick<Cluster, 'nodes' | 'nominated'> {
  const { items, complete } = podsIn(view, undefined);
  const byNode = groupBy(items, ({ spec }) => spec.nodeName);
  return {
    nodes: view.list('Node').items.map((node) => new NodeInfo(node, byNode.get(node.metadata.name) ?? [], complete)),
    nominated: nominatedAmong(byNode.get(undefined) ?? []),
  };
}

/** The nodes, with no pod read. Undefined while they are on their way. */
export const readNodes = (view: View): Cluster | undefined =>
  view.optional.list('Node').pending ? undefined : { ...view.memo(emptyNodes), view };

function looksBeyondItsNode(pod: Pod, view: View): boolean {
  const rules = [affinityTerms(pod), antiAffinityTerms(pod), hardConstraints(pod)].flat();
  return rules.length > 0 || claimsOf(view, pod).some(isExclusive);
}

/**
 * The nodes, and the pods that bear on this one. Undefined while they are on their way.
 * @param needsAllPods pods on nodes that it cannot use are known to matter
 */
export function readCluster(view: View, pod: Pod, needsAllPods = false): Cluster | undefined {
  const isWide = looksBeyondItsNode(pod, view) || needsAllPods;
  const bare = readNodes(view);
  if (!bare) {
    // Where no selector can narrow the read, it need not wait for the nodes.
    const selectors = Object.keys({ ...pod.spec.nodeSelector, ...pod.spec.affinity?.nodeAffinity });
    if (isWide || selectors.length === 0) podsIn(view.optional, undefined);
    return undefined;
  }
  if (bare.nodes.length === 0) return bare;
  const candidates = bare.nodes.filter(({ node }) => matchesNodeAffinity(pod.spec, node));
  const areFew = candidates.length <= Math.min(FEW_NODES, bare.nodes.length / 2) && bare.nodes.length > SMALL_CLUSTER;
  return areFew && !isWide ? withPodsOn(bare, candidates) : withAllPods(bare, pod);
}

function withAllPods(bare: Cluster, { metadata }: Pod): Cluster | undefined {
  const { view } = bare;
  const all = podsIn(view.optional, undefined);
  // A user who may not list all pods can still see their own, and those can prove a conflict.
  if (all.pending || podsIn(view.optional, metadata.namespace).pending) return undefined;
  const hasAllPods = (namespace?: string): boolean => all.complete || podsIn(view.optional, namespace).complete;
  return { ...bare, ...view.memo(filledNodes), hasAllPods };
}

/** Reads the pods of a few more nodes. */
export function withPodsOn(bare: Cluster, candidates: NodeInfo[]): Cluster | undefined {
  const { view } = bare;
  const lists = new Map(candidates.map(({ name }) => [name, view.podsOn(name)]));
  const unbound = candidates.length > 0 ? view.optional.podsOn('') : undefined;
  if ([...lists.values(), unbound].some((list) => list?.pending)) return undefined;
  const nodes = bare.nodes.map((info) => {
    const pods = lists.get(info.name);
    return pods ? new NodeInfo(info.node, pods.items, pods.complete) : info;
  });
  return { ...bare, nodes, narrowed: true, nominated: nominatedAmong(unbound?.items ?? []) };
}
