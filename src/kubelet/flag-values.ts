import { isRecord, parseDuration } from '../kube';
import type { ValueType } from './table';
import { goDuration } from './values';

/** A value, or what the text should have been. */
export type ParsedFlag = { value: unknown; expected?: undefined } | { value?: undefined; expected: string };

function parseBool(text: string): boolean | undefined {
  if (/^(1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(0|f|F|false|False|FALSE)$/.test(text) ? false : undefined;
}

/** Go reads a leading `0` as octal. */
function parseInteger(text: string): number | undefined {
  const [, sign, digits] = /^([+-]?)(0[xX][\da-fA-F]{1,15}|0[0-7]{0,20}|[1-9]\d{0,18})$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const size = /^0\d/.test(digits) ? parseInt(digits, 8) : Number(digits);
  return sign === '-' ? 0 - size : size;
}

function parsePairs(type: ValueType, text: string): ParsedFlag {
  const separator = type === 'thresholds' ? '<' : '=';
  const entries: [string, unknown][] = [];
  for (const pair of text.split(',').filter((part) => part !== '')) {
    const at = type === 'labels' && !pair.includes('=') ? pair.length : pair.indexOf(separator);
    if (at < 0) return { expected: `pairs such as ${type === 'thresholds' ? 'memory.available<100Mi' : 'name=value'}` };
    const written = pair.slice(at + 1).trim();
    const value = type === 'gates' ? parseBool(written) : written;
    if (value === undefined) return { expected: 'pairs such as Name=true' };
    entries.push([pair.slice(0, at).trim(), value]);
  }
  return { value: Object.fromEntries(entries) };
}

export const TAINT_EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];

function parseTaints(text: string): ParsedFlag {
  const taints = (text === '' ? [] : text.split(',')).map((taint) => {
    const [, key, value, effect = ''] = /^([^=:]+)(?:=([^=:]*))?:(\w+)$/.exec(taint) ?? [];
    return { key, ...(value ? { value } : {}), effect };
  });
  const isValid = taints.every(({ effect }) => TAINT_EFFECTS.includes(effect));
  return isValid ? { value: taints } : { expected: 'taints such as key=value:NoSchedule' };
}

const isAddress = (text: string): boolean =>
  /^[\da-fA-F.]{0,45}:[\da-fA-F:.]{1,45}$/.test(text) ||
  (/^\d{1,3}(\.\d{1,3}){3}$/.test(text) && text.split('.').every((part) => Number(part) < 256));

/** A comma between double quotes does not split. */
const csvFields = (text: string): string[] =>
  /^"[^"]*"$/.test(text) ? [text.slice(1, -1)] : text.split(',').map((item) => item.replace(/^"([^"]*)"$/, '$1'));

/** Reads a flag's text as the kubelet's flag library does. */
export function parseFlagValue(type: ValueType, text: string): ParsedFlag {
  const or = (value: unknown, expected: string): ParsedFlag => (value === undefined ? { expected } : { value });
  switch (type) {
    case 'bool':
      return or(parseBool(text), 'true or false');
    case 'int':
      return or(parseInteger(text), 'a whole number');
    case 'float':
      return or(text.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined, 'a number');
    case 'duration': {
      const duration = parseDuration(text);
      return or(duration === undefined ? undefined : goDuration(duration), 'a duration with its unit, such as 30s');
    }
    case 'ip':
      return or(text === '' || isAddress(text) ? text : undefined, 'an IP address');
    case 'list':
      return { value: text === '' ? [] : csvFields(text) };
    case 'taints':
      return parseTaints(text);
    case 'text':
    case 'opaque':
      return { value: text };
    default:
      return parsePairs(type, text);
  }
}

/** A flag that is given again adds to a list or a map, and replaces anything else. */
export function accumulate(type: ValueType, earlier: unknown, later: unknown): unknown {
  if (type === 'list' && Array.isArray(earlier) && Array.isArray(later)) return earlier.concat(later);
  return isRecord(earlier) && isRecord(later) ? Object.assign(earlier, later) : later;
}
