/** The taint that the node controller sets for each condition. */
export const CONDITION_TAINTS = {
  DiskPressure: 'node.kubernetes.io/disk-pressure',
  MemoryPressure: 'node.kubernetes.io/memory-pressure',
  PIDPressure: 'node.kubernetes.io/pid-pressure',
  Ready: 'node.kubernetes.io/not-ready',
};
export type NodeCondition = keyof typeof CONDITION_TAINTS;

export const CORDON = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };
export const UNREACHABLE = 'node.kubernetes.io/unreachable';
export const NETWORK_UNAVAILABLE = 'node.kubernetes.io/network-unavailable';

const CONDITIONS = Object.keys(CONDITION_TAINTS) as NodeCondition[];

export const conditionOfTaint = (key: string | undefined): NodeCondition | undefined =>
  key === UNREACHABLE ? 'Ready' : CONDITIONS.find((condition) => CONDITION_TAINTS[condition] === key);

export const isControlPlaneTaint = ({ key }: { key: string }): boolean =>
  /^node-role\.kubernetes\.io\/(master|control-plane|controlplane|etcd)$/.test(key);

/** Taints that show a node's state. Whoever set one removes it, and tolerating it fixes nothing. */
const STATE_TAINTS: [RegExp, string][] = [
  [/^node\.kubernetes\.io\/network-unavailable$|\/agent-not-ready$/, 'its network or storage agent is not ready'],
  [/^node\.cloudprovider\.kubernetes\.io\/uninitialized$/, 'the cloud controller manager has not initialised it'],
  [/^node\.cloudprovider\.kubernetes\.io\/shutdown$|^node\.kubernetes\.io\/out-of-service$/, 'it is shut down'],
  [/^ToBeDeletedByClusterAutoscaler$|^karpenter\.sh\/disrupt(ed|ion)$/, 'the autoscaler is removing it'],
  [/^karpenter\.sh\/unregistered$/, 'Karpenter has not registered it'],
  [/^node\.kubernetes\.io\//, 'Kubernetes itself marked it unfit'],
];

export const stateBehind = ({ key }: { key: string }): string | undefined =>
  STATE_TAINTS.find(([pattern]) => pattern.test(key))?.[1];
