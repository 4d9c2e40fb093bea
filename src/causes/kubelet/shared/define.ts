import { groupFaults, type Fault } from '../../../kubelet/checks/fault';
import type { Kubelet } from '../../../kubelet/kubelet';
import type { Cause, Explanation } from '../../cause';
import { describeFaults } from '../../shared/kubelet-faults';

export const FAULT_DETAILS = {
  fields: 'The configuration fields concerned; a flag that has no field is written with its dashes',
  stopsKubelet: 'Whether the kubelet exits over it',
};

/** A cause that reports the faults of its code: those that its own `check` finds, or else those of `kubelet/checks/`. */
export const defineKubeletCause = ({ check, ...about }: Explanation & { check?: (of: Kubelet) => Fault[] }): Cause => ({
  ...about,
  details: FAULT_DETAILS,
  detectInKubelet: ({ kubelet, faults }) =>
    groupFaults(check?.(kubelet) ?? faults)
      .filter(([{ code }]) => `kubelet/${code}` === about.code)
      .map((group) => describeFaults(kubelet, group)),
});
