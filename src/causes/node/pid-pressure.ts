import { definePressureCause } from './shared/pressure';

export default definePressureCause('PIDPressure', {
  code: 'node/pid-pressure',
  explain:
    'When `pid.available` falls below its eviction threshold, the kubelet evicts pods, turns new ones away, and has its ' +
    "node tainted. Threads count as processes. The kubelet's `podPidsLimit` keeps one pod from taking them all.",
});
