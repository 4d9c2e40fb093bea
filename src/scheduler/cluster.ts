import { addTo, groupBy, isTerminating, minorOf, parseResources, podRequests, roundUp } from '../kube';
import type { Node, Pod, ResourceList } from '../kube';
import type { View } from '../snapshot/view';

/** What the scheduler charges a node for a pod: CPU in millicores, all else in whole units, and one pod slot. */
export function scheduledRequests(pod: Pod): ResourceList {
  const charge = podRequests(pod);
  for (const [resource, quantity] of charge) if (resource !== 'cpu') charge.set(resource, roundUp(quantity));
  return charge.set('pods', 1000n);
}

/** A node and the pods that hold room on it. */
export class NodeInfo {
  readonly name: string;
  readonly allocatable: ResourceList;
  /** The few pods that every newcomer is held against, picked out once. */
  readonly repellers: readonly Pod[];
  readonly terminating: readonly Pod[];

  /** @param complete no other pod is on the node */
  constructor(
    readonly node: Node,
    readonly pods: readonly Pod[],
    readonly complete: boolean,
    private total?: ResourceList,
  ) {
    this.name = node.metadata.name;
    this.repellers = pods.filter(({ spec }) => spec.affinity?.podAntiAffinity);
    this.terminating = pods.filter(isTerminating);
    this.allocatable = parseResources(node.status.allocatable ?? node.status.capacity);
  }

  /** The totals of `describe node` make up for the pods that were not seen. */
  get requested(): ResourceList {
    return (this.total ??= new Map([
      ...this.pods.reduce<ResourceList>((sum, pod) => addTo(sum, scheduledRequests(pod)), new Map()),
      ...parseResources(this.complete ? undefined : this.node.allocated?.requests),
    ]));
  }

  get isRoomKnown(): boolean {
    return this.complete || this.node.allocated?.requests !== undefined;
  }

  with(pod: Pod): NodeInfo {
    const placed = { ...pod, spec: { ...pod.spec, nodeName: this.name } };
    const total = addTo(new Map(this.requested), scheduledRequests(pod));
    return new NodeInfo(this.node, [...this.pods, placed], this.complete, total);
  }

  without(leaves: (pod: Pod) => boolean): NodeInfo {
    const staying = this.pods.filter((pod) => !leaves(pod));
    return staying.length === this.pods.length ? this : new NodeInfo(this.node, staying, this.complete);
  }
}

/** What the filters read. It is never changed: a what-if is a copy that shares the untouched nodes. */
export interface Cluster {
  /** For volumes, namespaces and devices, which are read only when a pod needs them. */
  view: View;
  nodes: readonly NodeInfo[];
  hasAllNodes: boolean;
  /** Whether every pod of a namespace, or of the cluster, was seen. */
  hasAllPods(namespace?: string): boolean;
  /** Pods were read only on the nodes that the pod selects. */
  narrowed?: boolean;
  /** Pods that wait for a preemption, by the node that they were promised. */
  nominated: ReadonlyMap<string | undefined, Pod[]>;
  /** The newest kubelet's minor version, which the scheduler's is never below. */
  minor: number;
}

export const nominatedAmong = (pods: readonly Pod[]): Cluster['nominated'] =>
  groupBy(
    pods.filter(({ spec, status }) => !spec.nodeName && status.nominatedNodeName),
    ({ status }) => status.nominatedNodeName,
  );

export const newestMinor = (nodes: readonly Node[]): number =>
  nodes.reduce((newest, { status }) => Math.max(newest, minorOf(status.nodeInfo?.kubeletVersion) ?? 0), 0) || Infinity;

export const withoutPods = (cluster: Cluster, leaves: (pod: Pod) => boolean): Cluster => ({
  ...cluster,
  nodes: cluster.nodes.map((info) => info.without(leaves)),
});

export const withNode = (cluster: Cluster, changed: NodeInfo): Cluster => ({
  ...cluster,
  nodes: cluster.nodes.map((info) => (info.name === changed.name ? changed : info)),
});
