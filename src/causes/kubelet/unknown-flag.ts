import { defineCause } from '../authoring';
import { PROBLEM_DETAILS, reportProblems } from './shared/detect';

export default defineCause({
  code: 'kubelet/unknown-flag',
  title: 'The kubelet is given a flag that is misspelt, or too new for it.',
  explain:
    'The kubelet exits over a flag that it does not have. Some settings, such as maxParallelImagePulls, have a ' +
    'field and no flag. It is a warning where the name is like no known flag and the version is not one that the ' +
    'plugin covers, since that build may have it.',
  details: PROBLEM_DETAILS,
  detectInKubelet: reportProblems,
});
