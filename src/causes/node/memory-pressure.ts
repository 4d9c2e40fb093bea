import { definePressureCause } from './shared/pressure';

export default definePressureCause('MemoryPressure', {
  code: 'node/memory-pressure',
  explain:
    'When `memory.available` falls below its eviction threshold, the kubelet evicts pods, first those that use most ' +
    'above their request, rejects BestEffort pods, and has its node tainted. Memory requests that match real use ' +
    'keep the scheduler from overfilling a node. The condition outlasts the shortage by `evictionPressureTransitionPeriod`.',
});
