import { conditionOf, minorOf, sysctlsOf, type Sysctl } from '../../../kube';
import type { PodContext } from '../../authoring';

/** The sysctls that the pod's kubelet would act on. */
export function requestedSysctls({ view, pod, node, exists }: PodContext): Sysctl[] {
  const all = sysctlsOf(pod, undefined);
  if (!all.some(({ annotation }) => annotation)) return all;
  const host = node ? view.optional.get('Node', node).value : view.optional.list('Node', { limit: 1 }).items[0];
  // The ContainersReady condition came with 1.11, the first version to ignore the annotations.
  const assumed = !exists || conditionOf(pod, 'ContainersReady') ? 11 : undefined;
  return sysctlsOf(pod, minorOf(host?.status.nodeInfo?.kubeletVersion) ?? assumed);
}
