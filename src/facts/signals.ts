import type { Filesystem, NodeStats } from '../kube/objects/node';
import { formatBytes, toUnits } from '../kube/quantity';
import { parseThreshold } from '../kube/thresholds';
import { kubeletOf } from '../kubelet/effective';
import type { View } from '../snapshot/view';

export type Pressure = 'DiskPressure' | 'MemoryPressure' | 'PIDPressure';

/** One thing that a kubelet watches: what it measures now, and below what it acts. */
export interface Signal {
  name: string;
  condition: Pressure;
  /** What is measured, in words. */
  place: string;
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

type Measure = Pick<Signal, 'available' | 'capacity'>;
type Stats = NodeStats['node'];

const space = (fs: Filesystem | undefined): Measure => ({ available: fs?.availableBytes, capacity: fs?.capacityBytes });
const inodes = (fs: Filesystem | undefined): Measure => ({ available: fs?.inodesFree, capacity: fs?.inodes });
const sum = (a?: number, b?: number, sign = 1): number | undefined =>
  a === undefined || b === undefined ? undefined : a + sign * b;

const NODE_FS = "the kubelet's filesystem";
const IMAGE_FS = "the runtime's image filesystem";
const SIGNALS: [string, Pressure, string, (stats: Stats) => Measure][] = [
  [
    'memory.available',
    'MemoryPressure',
    'memory',
    ({ memory }) => ({
      available: memory?.availableBytes,
      capacity: sum(memory?.availableBytes, memory?.workingSetBytes),
    }),
  ],
  ['nodefs.available', 'DiskPressure', NODE_FS, ({ fs }) => space(fs)],
  ['nodefs.inodesFree', 'DiskPressure', `inodes on ${NODE_FS}`, ({ fs }) => inodes(fs)],
  ['imagefs.available', 'DiskPressure', IMAGE_FS, ({ runtime }) => space(runtime?.imageFs)],
  ['imagefs.inodesFree', 'DiskPressure', `inodes on ${IMAGE_FS}`, ({ runtime }) => inodes(runtime?.imageFs)],
  [
    'pid.available',
    'PIDPressure',
    'process IDs',
    ({ rlimit }) => ({ available: sum(rlimit?.maxpid, rlimit?.curproc, -1), capacity: rlimit?.maxpid }),
  ],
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
  return SIGNALS.flatMap(([name, condition, place, measure]) => {
    const { available, capacity } = measure(stats);
    const [hard, soft] = [settings?.evictionHard?.[name], settings?.evictionSoft?.[name]].map((text) =>
      parseThreshold(text ?? '') ? text : undefined,
    );
    const isSoft =
      soft !== undefined &&
      (hard === undefined || (amountOf(soft, capacity) ?? 0) > (amountOf(hard, capacity) ?? Infinity));
    const threshold = isSoft ? soft : hard;
    const reclaim = amountOf(settings?.evictionMinimumReclaim?.[name], capacity) ?? 0;
    const signal = {
      name,
      condition,
      place,
      available,
      capacity,
      threshold,
      soft: isSoft,
      limit: amountOf(threshold, capacity),
      reclaim,
    };
    return threshold === undefined && available === undefined ? [] : [signal];
  });
}

/** Whether the signal keeps a condition that is already true. */
export const isCrossed = ({ available, limit, reclaim }: Signal): boolean =>
  available !== undefined && limit !== undefined && available < limit + reclaim;

export const countsBytes = ({ name }: Signal): boolean => /^(memory|nodefs|imagefs)\.available$/.test(name);

export const formatAmount = (signal: Signal, amount: number): string =>
  countsBytes(signal) ? `${amount < 0 ? '-' : ''}${formatBytes(Math.abs(amount))}` : String(Math.round(amount));

/** `30% (292Mi)`, or `1Gi, soft` */
function formatThreshold(signal: Signal): string {
  const { threshold = 'none', limit, soft } = signal;
  return `${threshold}${threshold.endsWith('%') && limit !== undefined ? ` (${formatAmount(signal, limit)})` : ''}${soft ? ', soft' : ''}`;
}

/** `nodefs.available (the kubelet's filesystem) is 150Mi of 973Mi (15%); the threshold is 30% (292Mi).` */
export function describeSignal(signal: Signal): string {
  const { name, place, available, capacity, reclaim } = signal;
  const title = name === 'memory.available' ? name : `${name} (${place})`;
  if (available === undefined || !capacity) return `The threshold for ${title} is ${formatThreshold(signal)}.`;
  const measured = `${formatAmount(signal, available)} of ${formatAmount(signal, capacity)} (${Math.floor((100 * available) / capacity)}%)`;
  const more = reclaim > 0 ? `, and ${formatAmount(signal, reclaim)} more to recover (evictionMinimumReclaim)` : '';
  return `${title} is ${measured}${signal.threshold ? `; the threshold is ${formatThreshold(signal)}${more}` : ''}.`;
}
