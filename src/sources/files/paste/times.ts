import { DAY, formatTime, HOUR, MINUTE, parseTime, SECOND } from '../../../kube';

/** As `describe` prints a time: `Wed, 28 Jun 2017 05:20:00 -0400`. */
export const DATE = String.raw`[A-Z][a-z]{2}, +\d\d? +[A-Z][a-z]{2} +\d{4} +\d\d:\d\d:\d\d +[+-]\d{4}`;
/** As kubectl prints an age. `<invalid>` is a time ahead of the client's clock. */
export const AGE = String.raw`(?:<unknown>|<invalid>|(?:\d{1,5}[smhdy]){1,3})`;

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY, mo: 30 * DAY, y: 365 * DAY };

/** Reads `3m10s`, and OpenShift's `30 seconds ago` and `About an hour ago`. */
export function parseAge(text: string | undefined = ''): number | undefined {
  if (text === '<invalid>' || /^less than a second/i.test(text)) return 0;
  const [, amount, word] = /^(?:about )?(\d{1,5}|an?) (mo|[smhdwy])[a-z]* ago$/i.exec(text) ?? [];
  if (word) return (Number(amount) || 1) * (UNITS[word] ?? 0);
  if (!/^(\d{1,5}[smhdy]){1,3}$/.test(text)) return undefined;
  return [...text.matchAll(/(\d+)(\D)/g)].reduce((sum, [, n, unit = '']) => sum + Number(n) * (UNITS[unit] ?? 0), 0);
}

export const parseDate = (text: string | undefined = ''): number | undefined =>
  new RegExp(`^${DATE}$`).test(text) ? parseTime(text) : undefined;

/** A date, or an age that is counted back from `now`, as an object's field holds it. */
export function timestampOf(text: string | undefined, now: number): string | undefined {
  const age = parseAge(text);
  const time = age === undefined ? parseDate(text) : Math.max(0, now - age);
  return time === undefined ? undefined : formatTime(time);
}
