import { parseThreshold, toUnits, type NodeStats } from '../kube';
import { kubeletOf } from '../kubelet/effective';
import type { View } from '../snapshot/view';

export type Pressure = 'DiskPressure' | 'MemoryPressure' | 'PIDPressure';

/** One thing that a kubelet watches: what it measures now, and below what it acts. */
export interface Signal {
  name: string;
  condition: Pressure;
  available?: number;
  capacity?: number;
  /** As it is written. Of a hard and a soft threshold, the one that is crossed first. */
  threshold?: string;
  soft?: boolean;
  /** The threshold in the signal's own unit. */
  limit?: number;
  /** Once it has been crossed, the kubelet wants this much more before it lets go. */
  reclaim: number;
}

const sum = (a?: number, b?: number): number | undefined => (a === undefined || b === undefined ? undefined : a + b);

type Measurement = [name: string, condition: Pressure, available?: number, capacity?: number];

const measure = ({ memory, fs, runtime, rlimit }: NodeStats['node']): Measurement[] => [
  ['memory.available', 'MemoryPressure', memory?.availableBytes, sum(memory?.availableBytes, memory?.workingSetBytes)],
  ['nodefs.available', 'DiskPressure', fs?.availableBytes, fs?.capacityBytes],
  ['nodefs.inodesFree', 'DiskPressure', fs?.inodesFree, fs?.inodes],
  ['imagefs.available', 'DiskPressure', runtime?.imageFs?.availableBytes, runtime?.imageFs?.capacityBytes],
  ['imagefs.inodesFree', 'DiskPressure', runtime?.imageFs?.inodesFree, runtime?.imageFs?.inodes],
  ['pid.available', 'PIDPressure', sum(rlimit?.maxpid, rlimit?.curproc && -rlimit.curproc), rlimit?.maxpid],
];

function amountOf(text: string | undefined, capacity: number | undefined): number | undefined {
  const threshold = parseThreshold(text ?? '');
  if (!threshold || 'quantity' in threshold) return threshold && toUnits(threshold.quantity);
  return capacity === undefined ? undefined : (capacity * threshold.percent) / 100;
}

/** The signals of which a threshold or a measurement is known. */
export function signalsOf(view: View, node: string): Signal[] {
  const settings = kubeletOf(view, node).value;
  const stats = view.get('NodeStats', node).value?.node ?? {};
  return measure(stats).flatMap(([name, condition, available, capacity]) => {
    const [hard, soft] = [settings?.evictionHard?.[name], settings?.evictionSoft?.[name]].map((text) =>
      parseThreshold(text ?? '') ? text : undefined,
    );
    const isSoftFirst = hard === undefined || (amountOf(soft, capacity) ?? 0) > (amountOf(hard, capacity) ?? Infinity);
    const isSoft = soft !== undefined && isSoftFirst;
    const threshold = isSoft ? soft : hard;
    const reclaim = amountOf(settings?.evictionMinimumReclaim?.[name], capacity) ?? 0;
    const limit = amountOf(threshold, capacity);
    const signal = { name, condition, available, capacity, threshold, soft: isSoft, limit, reclaim };
    return threshold === undefined && available === undefined ? [] : [signal];
  });
}

/** Whether the signal keeps a condition that is already true. */
export const isCrossed = ({ available, limit, reclaim }: Signal): boolean =>
  available !== undefined && limit !== undefined && available < limit + reclaim;

export const countsBytes = ({ name }: Signal): boolean => /^(memory|nodefs|imagefs)\.available$/.test(name);
