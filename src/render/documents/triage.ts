import { typedName } from '../../model/refs';
import type { Diagnosis, Report, Verdict } from '../../model/report';
import { listed, plural } from '../../text/prose';
import { tight, type Block, type DocumentOptions, type Style } from '../blocks';
import { sharedCauses, type SharedCause } from '../shared-causes';
import { ageAt } from './age';
import { findingBlock, gapBlocks, headline } from './finding';

/** Plain text spells out this many causes under the table. */
const MAX_CAUSES = 10;

const VERDICT_STYLES: Record<Verdict, Style> = { stuck: 'red', starting: 'yellow', started: 'green', idle: 'dim' };

export function triageTable({ items, observedAt }: Report<Diagnosis>): Block {
  const spansNamespaces = new Set(items.map(({ subject }) => subject.namespace)).size > 1;
  const rows = items.map(({ subject, verdict, since, pods, findings: [first] }) => [
    spansNamespaces ? (subject.namespace ?? '') : '',
    typedName(subject),
    pods?.length === 0 ? 'missing' : String(pods?.length ?? 1),
    { text: verdict, style: VERDICT_STYLES[verdict] },
    ageAt(observedAt, since),
    first?.code ?? '',
  ]);
  return { type: 'table', head: ['NAMESPACE', 'NAME', 'PODS', 'VERDICT', 'FOR', 'CAUSE'], rows };
}

function causeBlock({ finding, items }: SharedCause, wide: boolean): Block {
  const names = items.map(({ subject }) => typedName(subject));
  const prefix = `${typedName(items[0].subject)}: `;
  const blocks = [wide ? findingBlock(finding, wide, { prefix }) : headline(finding, prefix)];
  if (items.length > 1) blocks.push({ type: 'paragraph', label: '  Holds up: ', text: listed(names, 3) });
  return tight(blocks);
}

/** One row for each item, and each root cause once. */
export function triageDocument(report: Report<Diagnosis>, { wide, cli }: DocumentOptions): Block[] {
  const causes = sharedCauses(report);
  const shown = (wide ? causes : causes.slice(0, MAX_CAUSES)).map((cause) => causeBlock(cause, wide));
  const blocks: Block[] = [triageTable(report), { type: 'group', blocks: shown, tight: !wide }];
  const hidden = causes.length - shown.length;
  if (hidden > 0) blocks.push({ type: 'paragraph', text: `… and ${plural(hidden, 'more cause')} (-o wide)` });
  const subject = causes[0]?.items[0].subject;
  if (subject && !wide) {
    const command = cli.plugin(
      'why-pending',
      typedName(subject),
      ...(subject.namespace ? ['-n', subject.namespace] : []),
    );
    const text = 'For the evidence and the fixes, add -o wide, or ask about one:';
    blocks.push(
      tight([
        { type: 'paragraph', text },
        { type: 'command', label: '  ', command },
      ]),
    );
  }
  return [...blocks, ...gapBlocks([...report.gaps, ...report.items.flatMap(({ gaps }) => gaps)], wide)];
}
