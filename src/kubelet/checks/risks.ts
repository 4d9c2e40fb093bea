import { formatBytes, formatQuantity, isDropped, MEBIBYTE, parseQuantity, parseThreshold, toUnits } from '../../kube';
import type { Quantity, Threshold } from '../../kube';
import { listed } from '../../text/prose';
import type { Kubelet } from '../kubelet';
import { mapIn, numberIn, type Values } from '../values';
import { SIGNALS } from './eviction';
import { restsOnGuess, sourceOf, type Fault } from './fault';
import { RESERVATIONS } from './values';

const RESOURCES: Record<string, string> = { 'memory.available': 'memory', 'nodefs.available': 'ephemeral-storage' };

const capacityOf = ({ node }: Kubelet, signal: string): Quantity | undefined =>
  parseQuantity(node?.status.capacity?.[RESOURCES[signal] ?? '']) || undefined;

function percentOf(threshold: Threshold | undefined, capacity: Quantity | undefined): number {
  if (!threshold) return NaN;
  return 'percent' in threshold
    ? threshold.percent
    : capacity
      ? (100 * toUnits(threshold.quantity)) / toUnits(capacity)
      : NaN;
}

const risky = (values: Values, fields: string[], text: string, advice: string): Fault => ({
  code: 'eviction-risky',
  fields,
  source: sourceOf(values, fields),
  text,
  advice,
  likely: restsOnGuess(values, fields),
});

/** A size that lost its unit, or has `m` (thousandths) for `Mi`. */
function tinySize(text: string): [what: string, intended: string] | undefined {
  const size = parseQuantity(text);
  if (size === undefined || size <= 0n || !/[\dm]$/.test(text) || size >= MEBIBYTE) return undefined;
  return [`${toUnits(size)} bytes`, `${text.replace(/m$/, '')}Mi`];
}

function* thresholdRisks(values: Values, key: string, kubelet: Kubelet): Iterable<Fault> {
  for (const [signal, text] of Object.entries(mapIn(values, key)).filter(([name]) => SIGNALS.includes(name))) {
    const is = `${key} ${signal} is ${text}`;
    const risk = (what: string, advice: string): Fault => risky(values, [key], `${is}, ${what}`, advice);
    const capacity = capacityOf(kubelet, signal);
    const percent = percentOf(parseThreshold(text), capacity);
    const tiny = /inodes|pid/.test(signal) ? undefined : tinySize(text);
    if (isDropped(text)) {
      const off = risk(
        'which switches that signal off',
        `Give ${signal} a threshold between 0% and 100%, unless that is meant`,
      );
      yield text === '0%' ? { ...off, severity: 'note' } : off;
    } else if (signal.startsWith('containerfs.')) {
      yield risk(
        'but the kubelet ignores custom containerfs thresholds',
        'Set the nodefs or imagefs threshold instead',
      );
    } else if (tiny)
      yield risk(`which is ${tiny[0]}, so it is never met in time`, `Set ${signal} to ${tiny[1]}, if that was meant`);
    else if (percent >= 100) {
      const size = capacity ? `the node's whole ${formatBytes(toUnits(capacity))}` : 'everything';
      yield risk(`which asks for ${size} or more to be free, so pods are always evicted`, `Lower ${key} ${signal}`);
    } else if (percent > 50) {
      yield risk(
        `so pods are evicted once ${Math.round(100 - percent)}% is in use`,
        `Set ${signal} to what must stay free, not to what may be used`,
      );
    }
  }
}

function* softRisks(values: Values, kubelet: Kubelet): Iterable<Fault> {
  const [hard, soft] = [mapIn(values, 'evictionHard'), mapIn(values, 'evictionSoft')];
  for (const signal of SIGNALS) {
    const [late, early] = [hard, soft].map((map) => parseThreshold(map[signal] ?? ''));
    const capacity =
      capacityOf(kubelet, signal) ??
      (late && early && 'quantity' in late && 'quantity' in early ? late.quantity : undefined);
    if (percentOf(early, capacity) <= percentOf(late, capacity)) {
      const text = `evictionSoft ${signal} is ${soft[signal] ?? ''}, but evictionHard evicts at ${hard[signal] ?? ''} already, with no grace`;
      yield risky(
        values,
        ['evictionSoft', 'evictionHard'],
        text,
        `Raise evictionSoft ${signal} above the hard threshold`,
      );
    }
    const hasStraySoft =
      (kubelet.process ?? kubelet.declared)?.intended.has('evictionSoft') &&
      !kubelet.merged.get('evictionSoft')?.source;
    if (
      signal in mapIn(values, 'evictionSoftGracePeriod') &&
      !(signal in soft) &&
      values.has('evictionSoft') &&
      !hasStraySoft
    ) {
      const text = `${signal} has a grace period but no soft threshold, so the grace period does nothing`;
      yield risky(
        values,
        ['evictionSoftGracePeriod', 'evictionSoft'],
        text,
        `Add ${signal} to evictionSoft, or remove its grace period`,
      );
    }
  }
}

/** Image GC starts at a share of the disk that is used, and eviction at a share that is free. */
function* collectionRisks(values: Values, kubelet: Kubelet): Iterable<Fault> {
  const high = numberIn(values, 'imageGCHighThresholdPercent');
  for (const signal of ['imagefs.available', 'nodefs.available']) {
    const text = mapIn(values, 'evictionHard')[signal] ?? '';
    const used = 100 - percentOf(parseThreshold(text), capacityOf(kubelet, signal));
    if (!(used >= 50 && used < high)) continue;
    const where = signal.startsWith('nodefs') ? ', if images share that disk' : '';
    const start = Math.floor(used) - 5;
    const what = `evictionHard ${signal} is ${text}, so the node is under disk pressure at ${Math.floor(used)}% used, before image GC starts at ${high}%${where}`;
    yield {
      ...risky(values, ['evictionHard', 'imageGCHighThresholdPercent'], what, `Start image GC earlier, at ${start}%`),
      set: {
        imageGCHighThresholdPercent: start,
        imageGCLowThresholdPercent: Math.min(start - 5, numberIn(values, 'imageGCLowThresholdPercent')),
      },
    };
    return;
  }
}

function* reservationRisks(values: Values): Iterable<Fault> {
  for (const key of RESERVATIONS) {
    for (const resource of Object.values(RESOURCES)) {
      const text = mapIn(values, key)[resource] ?? '';
      const tiny = tinySize(text);
      if (tiny)
        yield risky(
          values,
          [key],
          `${key} ${resource} is ${text}, which is ${tiny[0]}`,
          `Set it to ${tiny[1]}, if that was meant`,
        );
    }
  }
}

/** What a kubelet accepts, and its owner would not. */
export const checkRisks = (values: Values, kubelet: Kubelet): Fault[] => [
  ...thresholdRisks(values, 'evictionHard', kubelet),
  ...thresholdRisks(values, 'evictionSoft', kubelet),
  ...softRisks(values, kubelet),
  ...collectionRisks(values, kubelet),
  ...reservationRisks(values),
];

/** The kubelet's validateNodeAllocatable: reservations and the hard threshold must fit into the node. */
export function checkCapacity(values: Values, { node }: Kubelet): Fault[] {
  return ['cpu', 'memory', 'ephemeral-storage'].flatMap((resource): Fault[] => {
    const capacity = parseQuantity(node?.status.capacity?.[resource]);
    if (!capacity) return [];
    const signal = Object.keys(RESOURCES).find((name) => RESOURCES[name] === resource) ?? '';
    const share = percentOf(parseThreshold(mapIn(values, 'evictionHard')[signal] ?? ''), capacity) || 0;
    const threshold = BigInt(Math.floor((toUnits(capacity) * share) / 100)) * 1000n;
    const reservers = RESERVATIONS.filter((key) => parseQuantity(mapIn(values, key)[resource]));
    const total = reservers.reduce((sum, key) => sum + (parseQuantity(mapIn(values, key)[resource]) ?? 0n), threshold);
    const fields = [...reservers, ...(threshold > 0n ? ['evictionHard'] : [])];
    const size = (amount: Quantity): string =>
      resource === 'cpu' ? formatQuantity(amount, resource) : formatBytes(toUnits(amount));
    const text = `${listed(fields)} ${fields.length > 1 ? 'take' : 'takes'} ${size(total)} of the node's ${size(capacity)} of ${resource}`;
    const fault = risky(values, fields, text, `Set aside less ${resource}`);
    if (total > capacity)
      return [
        { ...fault, code: threshold > capacity ? 'eviction-invalid' : 'invalid-value', stops: true, likely: false },
      ];
    return reservers.length > 0 && total * 10n > capacity * 9n
      ? [{ ...fault, text: `${text}, which leaves pods next to nothing` }]
      : [];
  });
}
