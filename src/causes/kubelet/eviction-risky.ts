import { defineCause } from '../authoring';
import { PROBLEM_DETAILS, reportProblems } from './shared/detect';

export default defineCause({
  code: 'kubelet/eviction-risky',
  title: 'An eviction setting is accepted, but is unlikely to do what was meant.',
  explain:
    '`100m` is a tenth of a byte. `100%` switches a signal off, as `0%` does, which is only a note. A threshold ' +
    'is what must stay free, so `90%` evicts almost at once. A soft threshold at or below the hard one never gets ' +
    "its turn, and one above the node's capacity is always met. Image GC that starts after eviction comes too " +
    'late.',
  details: PROBLEM_DETAILS,
  detectInKubelet: reportProblems,
});
