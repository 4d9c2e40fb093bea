import { wasRejectedByKubelet } from '../kube';
import type { PodContext } from './context';
import type { ReportedError } from './errors';

/** Its text is the reason and the message together. */
export type KubeletError = ReportedError & { reason: string; message: string };

/** Why its kubelet rejected or evicted the pod. Up to 1.30, one that was rejected over AppArmor stays Pending. */
export function kubeletErrorOf({ pod, events }: PodContext): KubeletError | undefined {
  const { reason = '' } = pod.status;
  if (!wasRejectedByKubelet(pod) && reason !== 'AppArmor') return undefined;
  // The node controller sets this one, for a kubelet that has gone silent.
  if (reason === 'NodeLost') return undefined;
  const message = pod.status.message ?? events.findLast((event) => event.reason === reason)?.message ?? '';
  return { source: 'pod status', text: `${reason} ${message}`, reason, message };
}
