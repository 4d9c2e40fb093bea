import { eventText } from '../../kube/events';
import { quote, type Evidence, type PodContext } from '../authoring';

export interface KubeletRefusal {
  name: string;
  /** Refused for sharing the host's namespace, not for missing from the allowlist. */
  host?: 'hostNetwork' | 'hostIPC';
  evidence: Evidence;
}

/** A kubelet names only the first sysctl that it refuses. */
export function kubeletRefusal({ pod, events }: PodContext): KubeletRefusal | undefined {
  const event = events.findLast(({ reason }) => reason === 'SysctlForbidden');
  const text =
    (pod.status.reason === 'SysctlForbidden' ? pod.status.message : undefined) ?? (event && eventText(event));
  const [, name, host] = /forbidden sysctl: "([^"]+)" not (?:allowed with host (net|ipc))?/i.exec(text ?? '') ?? [];
  if (name === undefined || text === undefined) return undefined;
  return {
    name,
    host: host === undefined ? undefined : /net/i.test(host) ? 'hostNetwork' : 'hostIPC',
    evidence: quote('kubelet', text),
  };
}
