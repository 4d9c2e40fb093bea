import { defineCause } from '../authoring';
import { detectPressure, detectPressureOnNode, PRESSURE_DETAILS } from './shared/pressure';

export default defineCause({
  code: 'node/disk-pressure',
  title: 'The node is short of disk space.',
  explain:
    'When free space or inodes fall below an eviction threshold, the kubelet evicts running pods, rejects new ones ' +
    'whatever they tolerate, and has its node tainted. The taint comes some seconds late, so a pod can be scheduled ' +
    'and then rejected.\n\n' +
    "Pods are ranked by the kubelet's statistics, since an eviction message can blame an innocent container. What a " +
    'pod wrote to a hostPath is counted for no pod, and outlives it. Only freeing the space helps: a removed taint ' +
    'returns. The condition then lasts for `evictionPressureTransitionPeriod`, by default five minutes.',
  details: PRESSURE_DETAILS,
  stage: 'admission',
  until: 'containers',
  detect: (ctx, code) => detectPressure(ctx, code, 'DiskPressure'),
  detectOnNode: (ctx) => detectPressureOnNode(ctx, 'DiskPressure'),
});
