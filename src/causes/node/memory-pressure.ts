import { defineCause } from '../authoring';
import { detectPressure, detectPressureOnNode, PRESSURE_DETAILS } from './shared/pressure';

export default defineCause({
  code: 'node/memory-pressure',
  title: 'The node is short of memory.',
  explain:
    'When `memory.available` falls below its eviction threshold, the kubelet evicts pods, first those that use most ' +
    'above their request, rejects BestEffort pods, and has its node tainted. Memory requests that match real use ' +
    'keep the scheduler from overfilling a node. The condition outlasts the shortage by `evictionPressureTransitionPeriod`.',
  details: PRESSURE_DETAILS,
  stage: 'admission',
  until: 'containers',
  detect: (ctx, code) => detectPressure(ctx, code, 'MemoryPressure'),
  detectOnNode: (ctx) => detectPressureOnNode(ctx, 'MemoryPressure'),
});
