import type { Fault } from '../../kubelet/checks/fault';
import { defineCause } from '../authoring';
import { describeFaults, FAULT_DETAILS } from '../shared/kubelet-faults';

export default defineCause({
  code: 'kubelet/serial-pulls',
  title: 'The kubelet pulls one image at a time.',
  explain:
    'This is the default, except on OpenShift 4. One pull that hangs then holds up every other pull on the node, ' +
    'in every namespace. Set serializeImagePulls to false, and from 1.27 cap the pulls with ' +
    'maxParallelImagePulls.',
  details: FAULT_DETAILS,
  detectInKubelet({ kubelet }) {
    const { value, assumed, source } = kubelet.effective.get('serializeImagePulls') ?? {};
    if (value !== true || assumed) return undefined;
    const fault: Fault = {
      code: 'serial-pulls',
      fields: ['serializeImagePulls'],
      source,
      text: 'images are pulled one at a time, so one hung pull holds up every other',
      advice: 'Pull in parallel',
      set: { serializeImagePulls: false },
    };
    return describeFaults(kubelet, [fault], fault.code);
  },
});
