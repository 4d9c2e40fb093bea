import { defineCause } from '../authoring';
import { FAULT_DETAILS, reportFaults } from './shared/detect';

export default defineCause({
  code: 'kubelet/unknown-flag',
  title: 'The kubelet is given a flag that is misspelt, or too new for it.',
  explain:
    'The kubelet exits over a flag that it does not have. Some settings, such as maxParallelImagePulls, have a ' +
    'field and no flag. It is a warning where the name is like no known flag and the version is not one that the ' +
    'plugin covers, since that build may have it.',
  details: FAULT_DETAILS,
  detectInKubelet: reportFaults,
});
