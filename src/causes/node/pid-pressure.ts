import { definePressureCause } from './shared/pressure';

export default definePressureCause('PIDPressure', {
  code: 'node/pid-pressure',
  explain:
    'When `pid.available` falls below its eviction threshold, the kubelet evicts pods, rejects new ones, and has its ' +
    "node tainted. Threads count as processes. The kubelet's `podPidsLimit` keeps one pod from taking them all.",
});
