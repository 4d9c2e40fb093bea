import { definePressureCause } from './shared/pressure';

export default definePressureCause('DiskPressure', {
  code: 'node/disk-pressure',
  explain:
    'When free space or inodes fall below an eviction threshold, the kubelet evicts running pods, rejects new ones ' +
    'whatever they tolerate, and has its node tainted. The taint comes some seconds late, so a pod can be scheduled ' +
    'and then rejected.\n\n' +
    "Pods are ranked by the kubelet's statistics, since an eviction message can blame an innocent container. What a " +
    'pod wrote to a hostPath is counted for no pod, and outlives it. Only freeing the space helps: a removed taint ' +
    'returns. The condition then lasts for `evictionPressureTransitionPeriod`, by default five minutes.',
});
