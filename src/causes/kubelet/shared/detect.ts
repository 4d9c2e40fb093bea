import type { KubeletContext } from '../../../facts/context';
import { groupFaults, type Fault } from '../../../kubelet/checks/fault';
import type { Kubelet } from '../../../kubelet/kubelet';
import type { Detection } from '../../cause';
import { describeFaults } from '../../shared/kubelet-faults';

export const FAULT_DETAILS = {
  fields: 'The configuration fields concerned; a flag that has no field is written with its dashes',
  stopsKubelet: 'Whether the kubelet exits over it',
};

/** Reports those of the context's faults that have the cause's code. */
export const reportFaults = ({ kubelet, faults }: KubeletContext, code: string): Detection[] =>
  groupFaults(faults)
    .filter(([fault]) => `kubelet/${fault.code}` === code)
    .map((group) => describeFaults(kubelet, group));

/** For a cause that finds its faults itself. */
export function withOwnCheck(check: (kubelet: Kubelet) => Fault[]) {
  return ({ kubelet }: KubeletContext, code: string): Detection[] =>
    reportFaults({ kubelet, faults: check(kubelet) }, code);
}
