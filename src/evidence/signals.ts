import { countsBytes, type Signal } from '../facts/signals';
import { formatBytes } from '../kube';

const PLACES: Partial<Record<string, string>> = {
  'nodefs.available': "the kubelet's filesystem",
  'nodefs.inodesFree': "inodes on the kubelet's filesystem",
  'imagefs.available': "the runtime's image filesystem",
  'imagefs.inodesFree': "inodes on the runtime's image filesystem",
  'pid.available': 'process IDs',
};

export const formatAmount = (signal: Signal, amount: number): string =>
  countsBytes(signal) ? `${amount < 0 ? '-' : ''}${formatBytes(Math.abs(amount))}` : String(Math.round(amount));

/** `30% (292Mi)`, or `1Gi, soft` */
function formatThreshold(signal: Signal): string {
  const { threshold = 'none', limit, soft } = signal;
  return `${threshold}${threshold.endsWith('%') && limit !== undefined ? ` (${formatAmount(signal, limit)})` : ''}${soft ? ', soft' : ''}`;
}

/** `nodefs.available (the kubelet's filesystem) is 150Mi of 973Mi (15%); the threshold is 30% (292Mi).` */
export function describeSignal(signal: Signal): string {
  const { name, available, capacity, reclaim } = signal;
  const title = PLACES[name] ? `${name} (${PLACES[name]})` : name;
  if (available === undefined || !capacity) return `The threshold for ${title} is ${formatThreshold(signal)}.`;
  const measured = `${formatAmount(signal, available)} of ${formatAmount(signal, capacity)} (${Math.floor((100 * available) / capacity)}%)`;
  const more = reclaim > 0 ? `, and ${formatAmount(signal, reclaim)} more to recover (evictionMinimumReclaim)` : '';
  return `${title} is ${measured}${signal.threshold ? `; the threshold is ${formatThreshold(signal)}${more}` : ''}.`;
}
