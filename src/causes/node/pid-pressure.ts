import { defineCause } from '../authoring';
import { detectPressure, detectPressureOnNode, PRESSURE_DETAILS } from './shared/pressure';

export default defineCause({
  code: 'node/pid-pressure',
  title: 'The node is short of process IDs.',
  explain:
    'When `pid.available` falls below its eviction threshold, the kubelet evicts pods, rejects new ones, and has its ' +
    "node tainted. Threads count as processes. The kubelet's `podPidsLimit` keeps one pod from taking them all.",
  details: PRESSURE_DETAILS,
  stage: 'admission',
  until: 'containers',
  detect: (ctx, code) => detectPressure(ctx, code, 'PIDPressure'),
  detectOnNode: (ctx) => detectPressureOnNode(ctx, 'PIDPressure'),
});
