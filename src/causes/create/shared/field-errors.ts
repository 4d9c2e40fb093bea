import type { Rejection } from '../../../facts/rejection';
import { quoteError, secondary, type Evidence } from '../../authoring';

/** What an SCC or a PodSecurityPolicy has against one field of a pod. */
export interface FieldError {
  /** Empty in older releases. */
  provider: string;
  field: string;
  problem: string;
}

/** Entries are joined by commas in some releases and by spaces in others, so each is found by how it starts. */
const ENTRY =
  /(?<=[[ ])(?:provider "?([\w.-]{1,253})"?: )?(?:([\w.][\w.[\]/-]{0,400}): )?(?=(?:Invalid value|Forbidden|Required value|Unsupported value)\b)/g;

/** Leaves out the providers that may not be used. Undefined where only sysctls are at fault, which have their own code. */
export function fieldErrorsIn({ line }: Rejection): FieldError[] | undefined {
  const list = line.slice(line.indexOf(': [') + 1).replace(/\]$/, '');
  const starts = [...list.matchAll(ENTRY)].filter(([start]) => start !== '');
  const all = starts.flatMap(({ 0: start, 1: provider = '', 2: field, index }, place) => {
    const rest = list.slice(index + start.length, starts[place + 1]?.index);
    const problem = rest.trim().replace(/,$/, '');
    return field === undefined ? [] : [{ provider, field: field.replace(/^\.(spec\.)?|^spec\./, ''), problem }];
  });
  const distinct = [...new Map(all.map((one) => [`${one.field} ${one.problem}`, one])).values()];
  const errors = distinct.filter(({ field, problem }) => !/sysctl/i.test(field + problem));
  return errors.length === 0 && /sysctl/i.test(list) ? undefined : errors;
}

/** The table is easier to read than the message, which is then left to `-o wide`. */
export function fieldErrorEvidence(rejection: Rejection, errors: FieldError[]): Evidence[] {
  if (errors.length === 0) return [quoteError(rejection)];
  const rows = errors.map((one) => [one.provider, one.field, one.problem.replace(/^(Invalid value|Forbidden): /, '')]);
  const table = { head: ['POLICY', 'FIELD', 'OBJECTION'], rows };
  return [secondary(quoteError(rejection)), { source: 'refusal', text: 'The fields at fault:', table }];
}
