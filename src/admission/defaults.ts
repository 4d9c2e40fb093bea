import type { Container, LimitRange, Pod, PodSpec } from '../kube';
import type { View } from '../snapshot/view';

/** What the API server does to a pod, though not to a template: a limit with no request becomes the request. */
function withPodDefaults(container: Container, hostNetwork: boolean): Container {
  const { requests, limits } = container.resources ?? {};
  const ports = hostNetwork
    ? container.ports?.map((port) => ({ hostPort: port.containerPort, ...port }))
    : container.ports;
  return { ...container, ports, resources: { limits, requests: { ...limits, ...requests } } };
}

/** Mirrors the LimitRanger plugin, and the defaults of a LimitRange itself: max, then default, then defaultRequest. */
function withLimitRange(container: Container, { spec }: LimitRange): Container {
  return (spec.limits ?? [])
    .filter(({ type }) => type === 'Container')
    .reduce((result, range) => {
      const limits = { ...range.max, ...range.default };
      const requests = { ...range.min, ...limits, ...range.defaultRequest };
      const own = result.resources;
      return {
        ...result,
        resources: { limits: { ...limits, ...own?.limits }, requests: { ...requests, ...own?.requests } },
      };
    }, container);
}

/** A template's spec as a pod would get it. */
export function withDefaults(spec: PodSpec, limitRanges: readonly LimitRange[]): PodSpec {
  const complete = (container: Container): Container =>
    limitRanges.reduce(withLimitRange, withPodDefaults(container, spec.hostNetwork ?? false));
  return { ...spec, containers: spec.containers.map(complete), initContainers: spec.initContainers?.map(complete) };
}

/** Whether the kubelet goes to the registry even for an image that the node has. */
export function alwaysPulls({ image, imagePullPolicy }: Container): boolean {
  const isLatest = image.endsWith(':latest') || !/[:@][^/]*$/.test(image);
  return imagePullPolicy ? imagePullPolicy === 'Always' : isLatest;
}

/** The pod with what the API server's own defaults and admission plugins would add. Webhooks may add more. */
export function withAdmissionDefaults(view: View, pod: Pod): Pod {
  const spec = withDefaults(pod.spec, view.list('LimitRange', { namespace: pod.metadata.namespace }).items);
  const runtime = spec.runtimeClassName ? view.get('RuntimeClass', spec.runtimeClassName).value : undefined;
  if (runtime) {
    spec.overhead = runtime.overhead?.podFixed;
    spec.nodeSelector = { ...runtime.scheduling?.nodeSelector, ...spec.nodeSelector };
    spec.tolerations = [...(spec.tolerations ?? []), ...(runtime.scheduling?.tolerations ?? [])];
  }
  const classes = view.optional.list('PriorityClass').items;
  const priority = classes.find(({ metadata, globalDefault }) =>
    spec.priorityClassName ? metadata.name === spec.priorityClassName : globalDefault,
  );
  if (priority) Object.assign(spec, { priorityClassName: priority.metadata.name, priority: priority.value });
  return { ...pod, spec };
}
