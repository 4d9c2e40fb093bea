import { addTo, fromUnits, parseResources, podLimits, podRequests } from '../kube';
import type { Node, Quantity, ResourceList } from '../kube';
import type { View } from '../snapshot/view';

/** Requests and limits are undefined where the node's pods are unknown. */
interface Allocation {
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
  const whereUnlisted = pods.complete ? 0n : undefined;
  const place = (resource: string): number => (ORDER.includes(resource) ? ORDER.indexOf(resource) : ORDER.length);
  return [...parseResources(node.status.allocatable)]
    .map(([resource, allocatable]) => ({
      resource,
      allocatable,
      requested: requests.get(resource) ?? whereUnlisted,
      limits: resource === 'pods' ? undefined : (limits.get(resource) ?? whereUnlisted),
    }))
    .filter(({ allocatable, requested }) => allocatable > 0n || requested)
    .sort((a, b) => place(a.resource) - place(b.resource));
}
