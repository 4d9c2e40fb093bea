import { groupBy } from '../../kube/group-by';
import { typedName } from '../../model/refs';
import type { Diagnosis, Finding, Report } from '../../model/report';
import { listed, plural } from '../../text/prose';
import { VERDICT_STYLES } from './diagnosis';
import { findingLines, gapLines, headline } from './finding';
import { ageAt, paint, paragraph, sanitize, stack, type Screen } from './screen';
import { table } from './table';

/** Plain text spells out this many causes under the table. */
const MAX_CAUSES = 10;

/** The stuck items that have one root cause. */
interface SharedCause {
  finding: Finding;
  items: [Diagnosis, ...Diagnosis[]];
}

/** Those that hold up the most come first. The item that is blamed, if it is among them, speaks for the rest. */
function sharedCauses(items: Diagnosis[]): SharedCause[] {
  const faultOf = ({ findings: [first], subject }: Diagnosis): string =>
    first?.fault ?? JSON.stringify([first?.code, first?.summary, subject.namespace]);
  const blamed = ({ findings: [first] }: Diagnosis): number => first?.culprits.length ?? 0;
  const stuck = items.filter(({ verdict }) => verdict === 'stuck');
  return [...groupBy(stuck, faultOf).values()]
    .flatMap((group) => {
      const finding = group.sort((a, b) => blamed(a) - blamed(b))[0].findings[0];
      return finding ? [{ finding, items: group }] : [];
    })
    .sort((a, b) => b.items.length - a.items.length);
}

export function triageRows({ items, observedAt }: Report<Diagnosis>): { head: string[]; rows: string[][] } {
  const spansNamespaces = new Set(items.map(({ subject }) => subject.namespace)).size > 1;
  const rows = items.map(({ subject, verdict, since, pods, findings: [first] }) => [
    spansNamespaces ? (subject.namespace ?? '') : '',
    typedName(subject),
    pods?.length === 0 ? 'missing' : String(pods?.length ?? 1),
    verdict,
    ageAt(observedAt, since) ?? '',
    first?.code ?? '',
  ]);
  return { head: ['NAMESPACE', 'NAME', 'PODS', 'VERDICT', 'FOR', 'CAUSE'], rows };
}

function causeLines(screen: Screen, { finding, items }: SharedCause): string[] {
  const { subject } = items[0];
  const names = items.map((item) => typedName(item.subject));
  const holds = paragraph(screen, listed(names, 3), { lead: '  Holds up: ' });
  const prefix = `${typedName(subject)}: `;
  if (screen.wide) return [...findingLines(screen, finding, { prefix }), ...(items.length > 1 ? holds : [])];
  return [...headline(screen, finding, prefix), ...(items.length > 1 ? holds : [])];
}

export function triageLines(screen: Screen, report: Report<Diagnosis>): string[] {
  const { head, rows } = triageRows(report);
  const cells = rows.map((row, index) =>
    row.map((text, column) =>
      head[column] === 'VERDICT' ? { text, style: VERDICT_STYLES[report.items[index]?.verdict ?? 'idle'] } : text,
    ),
  );
  const causes = sharedCauses(report.items);
  const shown = screen.wide ? causes : causes.slice(0, MAX_CAUSES);
  const blocks = shown.map((cause) => causeLines(screen, cause));
  const subject = causes[0]?.items[0].subject;
  const scope = subject?.namespace ? ['-n', subject.namespace] : [];
  const more = subject && screen.cli.plugin('why-pending', typedName(subject), ...scope);
  return stack(
    table(screen, head, cells),
    screen.wide ? stack(...blocks) : blocks.flat(),
    causes.length > shown.length ? [`… and ${plural(causes.length - shown.length, 'more cause')} (-o wide)`] : [],
    more && !screen.wide
      ? ['For the evidence and the fixes, add -o wide, or ask about one:', `  ${paint(screen, 'cyan', sanitize(more))}`]
      : [],
    gapLines(screen, [...report.gaps, ...report.items.flatMap(({ gaps }) => gaps)]),
  );
}
