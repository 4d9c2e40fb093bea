import { formatQuantity, fromUnits, parseResources, type Quantity, type ResourceList } from '../../kube/quantity';
import { addTo, podLimits, podRequests } from '../../kube/requests';
import type { View } from '../../snapshot/view';
import { listed, type Detection, type Node } from '../authoring';
import type { Explanation } from '../cause';

/** Requests and limits are undefined where the node's pods are unknown. */
export interface Allocation {
  resource: string;
  allocatable: Quantity;
  requested?: Quantity;
  limits?: Quantity;
}

const ORDER = ['cpu', 'memory', 'ephemeral-storage', 'pods'];

export function allocationsOf(view: View, node: Node): Allocation[] {
  const pods = (node.allocated ? view.optional : view).podsOn(node.metadata.name);
  const total = (of: typeof podRequests): ResourceList =>
    pods.items.reduce<ResourceList>((sum, pod) => addTo(sum, of(pod)), new Map());
  const [requests, limits] = pods.complete
    ? [total(podRequests).set('pods', fromUnits(pods.items.length)), total(podLimits)]
    : [parseResources(node.allocated?.requests), parseResources(node.allocated?.limits)];
  const none = pods.complete ? 0n : undefined;
  const place = (resource: string): number => (ORDER.includes(resource) ? ORDER.indexOf(resource) : ORDER.length);
  return [...parseResources(node.status.allocatable)]
    .map(([resource, allocatable]) => ({
      resource,
      allocatable,
      requested: requests.get(resource) ?? none,
      limits: resource === 'pods' ? undefined : (limits.get(resource) ?? none),
    }))
    .filter(({ allocatable, requested }) => allocatable > 0n || requested)
    .sort((a, b) => place(a.resource) - place(b.resource));
}

export const overcommitted: Explanation = {
  code: 'node/overcommitted',
  title: "The node's pods ask for more than it has.",
  explain:
    'Requests above the allocatable amount are a warning: the scheduler never places pods so, which means that they ' +
    'bypassed it or that the node has shrunk, and the kubelet refuses some of them when it restarts. Limits above it ' +
    'are usual, and only a note: if the pods use them all at once, they are throttled, killed or evicted.',
  details: { node: 'The node.', resources: 'The resources that are overcommitted.' },
};

export function overcommitment(view: View, node: Node): Detection | undefined {
  const { name } = node.metadata;
  const all = allocationsOf(view, node);
  const byRequest = all.filter(({ requested = 0n, allocatable }) => requested > allocatable);
  const side = byRequest.length > 0 ? 'requested' : 'limits';
  const over = all.filter((allocation) => (allocation[side] ?? 0n) > allocation.allocatable);
  if (over.length === 0) return undefined;
  const amounts = over.map(
    (one) =>
      `${formatQuantity(one[side] ?? 0n, one.resource)} of ${formatQuantity(one.allocatable, one.resource)} ${one.resource}`,
  );
  const steps = [
    {
      description:
        'Move pods away, or lower their requests; pods with spec.nodeName and static pods bypass the scheduler',
    },
  ];
  return {
    severity: side === 'requested' ? 'warning' : 'note',
    summary: `The ${side === 'requested' ? 'requests' : 'limits'} on ${name} add up to ${listed(amounts)}.`,
    details: { node: name, resources: over.map(({ resource }) => resource) },
    evidence: [
      {
        source: `pods on ${name}`,
        text: `Summed over the pods that have not ended, against the node's allocatable amounts.`,
        secondary: true,
      },
    ],
    fixes:
      side === 'requested'
        ? [{ summary: 'Bring the requests under what the node has', access: 'cluster', disruptive: true, steps }]
        : [],
  };
}
