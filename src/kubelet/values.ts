import { HOUR, MINUTE, parseDuration, parseQuantity, SECOND } from '../kube';
import { isRecord, text, textMap } from '../kube/objects/shape';
import { compareText } from '../model/refs';
import type { Setting } from '../model/report';
import { definitionOf, isMapType, type ValueType } from './table';

/** A setting's value in the form that /configz gives it, and where it came from. */
export interface Value {
  value: unknown;
  origin: Setting['origin'];
  source?: string;
  /** A default that a file which was not read may have changed. */
  assumed?: boolean;
}

/** By the keys of the table. A setting that is not there is not known. */
export type Values = Map<string, Value>;

export const asRecord = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});

export const mapIn = (values: Values, key: string): Record<string, string> => textMap(values.get(key)?.value) ?? {};

export function listIn(values: Values, key: string): string[] {
  const value = values.get(key)?.value;
  return Array.isArray(value) ? value.map((item) => text(item) ?? '') : [];
}

export const textIn = (values: Values, key: string): string => text(values.get(key)?.value) ?? '';

/** NaN where it is unset or not known, so that no comparison holds. Durations are in milliseconds. */
export function numberIn(values: Values, key: string): number {
  const value = values.get(key)?.value;
  return typeof value === 'number' ? value : (parseDuration(text(value) ?? '') ?? NaN);
}

export function isZero(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.keys(value).length === 0;
  return !value || value === '0s';
}

/** As Go prints it: `1m30s`, `4h0m0s`, `100ms`. */
export function goDuration(duration: number): string {
  const size = Math.abs(duration);
  const digits = (amount: number): number => Number(amount.toFixed(9));
  if (size > 0 && size < SECOND) return `${digits(duration)}ms`;
  const hours = size >= HOUR ? `${Math.floor(size / HOUR)}h` : '';
  const minutes = size >= MINUTE ? `${Math.floor((size % HOUR) / MINUTE)}m` : '';
  return `${duration < 0 ? '-' : ''}${hours}${minutes}${digits((size % MINUTE) / SECOND)}s`;
}

const sortedEntries = (map: Record<string, unknown>): [string, unknown][] =>
  Object.entries(map).sort(([a], [b]) => compareText(a, b));

const typeOf = (key: string): ValueType => definitionOf(key)?.type ?? 'opaque';

/** The parts of a value as its flag takes them: one for each entry of a list or a map. */
export function partsOf(key: string, value: unknown): string[] {
  const type = typeOf(key);
  const plain = (item: unknown): string => text(item) ?? JSON.stringify(item ?? null);
  if (isRecord(value) && isMapType(type)) {
    return sortedEntries(value).map(([name, item]) => `${name}${type === 'thresholds' ? '<' : '='}${plain(item)}`);
  }
  if (!Array.isArray(value)) return value === '' || value == null ? [] : [plain(value)];
  return value.map((item) => {
    const { key: name, value: own, effect } = textMap(item) ?? {};
    return type === 'taints' && name ? `${name}${own ? `=${own}` : ''}:${effect ?? ''}` : plain(item);
  });
}

export const formatValue = (key: string, value: unknown): string => partsOf(key, value).join(', ') || 'none';

/** A text that is equal for values that mean the same, such as `1Gi` and `1024Mi`. */
export function canonical(key: string, value: unknown): string {
  if (isRecord(value)) {
    const amount = (item: unknown): string =>
      String(parseQuantity(text(item)) ?? parseDuration(text(item) ?? '') ?? JSON.stringify(item));
    return sortedEntries(value)
      .map(([name, item]) => `${name}=${amount(item)}`)
      .join();
  }
  if (typeOf(key) === 'duration' && typeof value === 'string') return String(parseDuration(value) ?? value);
  const parts = partsOf(key, value);
  return (key === 'clusterDNS' ? parts : parts.toSorted()).join();
}

export const isSame = (key: string, a: unknown, b: unknown): boolean =>
  a === b || canonical(key, a) === canonical(key, b);
