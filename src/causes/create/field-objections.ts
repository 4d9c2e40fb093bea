import type { Evidence } from '../authoring';

/** What an SCC or a PodSecurityPolicy has against one field of a pod. */
export interface Objection {
  /** Missing in older releases. */
  provider?: string;
  field: string;
  problem: string;
}

/** Entries are joined by commas in some releases and by spaces in others, so each is found by how it starts. */
const ENTRY =
  /(?<=[[ ])(?:provider "?([\w.-]{1,253})"?: )?(?:([\w.][\w.[\]/-]{0,400}): )?(?=(?:Invalid value|Forbidden|Required value|Unsupported value)\b)/g;

/** Leaves out the providers that may not be used, which are most of the message, and sysctls, which have their own code. */
export function objectionsIn(said: string): { objections: Objection[]; sysctlsOnly: boolean } {
  const list = said.slice(said.indexOf(': [') + 1).replace(/\]$/, '');
  const starts = [...list.matchAll(ENTRY)].filter(([start]) => start !== '');
  const all = starts.flatMap(({ 0: start, 1: provider, 2: field, index }, place) => {
    const problem = list
      .slice(index + start.length, starts[place + 1]?.index)
      .trim()
      .replace(/,$/, '');
    return field === undefined ? [] : [{ provider, field: field.replace(/^\.(spec\.)?|^spec\./, ''), problem }];
  });
  const distinct = [...new Map(all.map((one) => [`${one.field} ${one.problem}`, one])).values()];
  const objections = distinct.filter(({ field, problem }) => !/sysctl/i.test(field + problem));
  return { objections, sysctlsOnly: objections.length === 0 && /sysctl/i.test(list) };
}

export function objectionTable(objections: Objection[]): Evidence[] {
  const rows = objections.map(({ provider = '', field, problem }) => [
    provider,
    field,
    problem.replace(/^(Invalid value|Forbidden): /, ''),
  ]);
  const table = { head: ['POLICY', 'FIELD', 'OBJECTION'], rows };
  return rows.length > 0 ? [{ source: 'refusal', text: 'The fields at fault:', table }] : [];
}
