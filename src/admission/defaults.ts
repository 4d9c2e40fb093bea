import type { Container, Pod, PodSpec, Resources } from '../kube';
import type { View } from '../snapshot/view';
import { defaultsOf, limitRangesOf } from './limit-ranger';

/** A template's spec as a pod would get it. A limit with no request becomes the request, before any default does. */
function withDefaults(spec: PodSpec, defaults: Resources): PodSpec {
  const complete = ({ ports, resources: own, ...container }: Container): Container => ({
    ...container,
    ports: spec.hostNetwork ? ports?.map((port) => ({ hostPort: port.containerPort, ...port })) : ports,
    resources: {
      limits: { ...defaults.limits, ...own?.limits },
      requests: { ...defaults.requests, ...own?.limits, ...own?.requests },
    },
  });
  return { ...spec, containers: spec.containers.map(complete), initContainers: spec.initContainers?.map(complete) };
}

/** Whether the kubelet goes to the registry even for an image that the node has. */
export function alwaysPulls({ image, imagePullPolicy }: Container): boolean {
  const isLatest = image.endsWith(':latest') || !/[:@][^/]*$/.test(image);
  return imagePullPolicy ? imagePullPolicy === 'Always' : isLatest;
}

/** The pod with what the API server's own defaults and admission plugins would add. Webhooks may add more. */
export function withAdmissionDefaults(view: View, pod: Pod): Pod {
  const spec = withDefaults(pod.spec, defaultsOf(limitRangesOf({ view, pod }).items));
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
