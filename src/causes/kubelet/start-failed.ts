import { defineKubeletCause } from './shared/define';

export default defineKubeletCause({
  code: 'kubelet/start-failed',
  title: "The kubelet's journal ends with an error that stopped it.",
  explain:
    'The kubelet exited for a reason that none of the other codes covers, such as swap, a container runtime that ' +
    'does not answer or a missing certificate, and has not started since. The finding quotes its words.',
});
