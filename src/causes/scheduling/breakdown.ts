import { formatQuantity, parseQuantity, type Quantity } from '../../kube/quantity';
import { allContainers, isSidecar } from '../../kube/requests';
import { labelOf } from '../../kube/selectors';
import { requestOf } from '../../scheduler/lower-request';
import { listed, type Evidence, type Pod } from '../authoring';
import { remark } from '../filter-failure';

/** How a request comes about, where it is not simply one container's. */
export function breakdown(pod: Pod, resource: string): Evidence[] {
  const { spec } = pod;
  const amount = (quantity: Quantity): string => formatQuantity(quantity, resource);
  const overhead = parseQuantity(labelOf(spec.overhead, resource));
  const own = allContainers(spec)
    .filter((container) => requestOf(container, resource) > 0n)
    .map((container) => {
      const role = isSidecar(container) ? 'sidecar ' : spec.containers.includes(container) ? '' : 'init container ';
      return `${role}${container.name} ${amount(requestOf(container, resource))}`;
    });
  const podLevel = requestOf(spec, resource);
  const parts = [
    ...(podLevel ? [`the pod-level request ${amount(podLevel)}`] : own),
    ...(overhead ? [`overhead ${amount(overhead)}`] : []),
  ];
  const hasInit = parts.some((part) => part.startsWith('init '));
  const defaulted = pod.metadata.annotations?.['kubernetes.io/limit-ranger']?.includes(resource);
  return [
    ...(parts.length > 1 || hasInit || podLevel
      ? [
          remark(
            `The request comes from ${listed(parts)}.${hasInit ? ' An init container counts on its own, not on top.' : ''}`,
            'pod',
          ),
        ]
      : []),
    ...(defaulted ? [remark(`A LimitRange supplied a default for ${resource}.`, 'pod')] : []),
  ];
}
