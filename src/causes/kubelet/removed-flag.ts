import { defineCause } from '../authoring';
import { PROBLEM_DETAILS, reportProblems } from './shared/detect';

export default defineCause({
  code: 'kubelet/removed-flag',
  title: 'The kubelet is given a flag that its version no longer has.',
  explain:
    'An unknown flag is fatal, so a flag that is left in kubeadm-flags.env or a unit stops the kubelet at the ' +
    'upgrade that removes it. Ask with `--kubelet-version` before you upgrade. Where the version is not known, ' +
    'this is a note.',
  details: PROBLEM_DETAILS,
  detectInKubelet: reportProblems,
});
