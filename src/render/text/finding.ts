import type { Evidence, Finding, Fix, Gap, Step } from '../../model/report';
import { paint, paragraph, sanitize, stack, widthOf, type Screen, type Style } from './screen';
import { table } from './table';

const MARKS: Record<Finding['severity'], [string, Style]> = {
  blocker: ['✗', 'red'],
  warning: ['!', 'yellow'],
  note: ['·', 'dim'],
};

/** Plain text shows this many rows of a table and lines of a quotation; `-o wide` shows all. */
const MAX_ROWS = 8;
const MAX_QUOTED = 600;
const MAX_GAPS = 4;

export const tagOf = ({ code, confidence }: Finding): string => (confidence === 'likely' ? `${code} (likely)` : code);

/** The summary, with the code at the end of its last line where there is room. */
export function headline(screen: Screen, finding: Finding, prefix = ''): string[] {
  const [mark, style] = MARKS[finding.severity];
  const lines = paragraph(screen, prefix + finding.summary, { lead: `${paint(screen, style, mark)} `, style: 'bold' });
  const tag = paint(screen, 'dim', sanitize(tagOf(finding)));
  const joined = `${lines.at(-1) ?? ''}  ${tag}`;
  return widthOf(joined) <= (screen.width ?? Infinity) ? [...lines.slice(0, -1), joined] : [...lines, `  ${tag}`];
}

/** A finding in full. A brief one has its summary, its tables and its first fix. */
export function findingLines(screen: Screen, finding: Finding, { prefix = '', brief = false } = {}): string[] {
  const short = brief && !screen.wide;
  const evidence = finding.evidence.filter((one) => screen.wide || (!one.secondary && !(short && one.quoted)));
  const fixes = short ? finding.fixes.slice(0, 1) : finding.fixes;
  const blocks = [
    headline(screen, finding, prefix),
    evidence.flatMap((one) => evidenceLines(screen, one)),
    fixes.flatMap((fix, index) => fixLines(screen, fix, fixes[index - 1])),
  ];
  return short ? blocks.flat() : stack(...blocks);
}

function evidenceLines(screen: Screen, { source, text, table: rows, quoted }: Evidence): string[] {
  const cut = quoted && !screen.wide && text.length > MAX_QUOTED;
  // Runtimes put the cause last, after the layers that passed it on.
  const shown = cut
    ? `${text.slice(0, MAX_QUOTED / 3).replace(/\S*$/, '')}… ${text.slice((-2 * MAX_QUOTED) / 3).replace(/^\S* /, '')}`
    : text;
  const lines = paragraph(screen, quoted ? `${source}: ${shown}` : shown, {
    lead: '  ',
    style: quoted ? 'dim' : undefined,
  });
  if (!rows) return lines;
  const most = screen.wide || rows.rows.length <= MAX_ROWS + 1 ? Infinity : MAX_ROWS;
  const rest = rows.rows.length > most ? [`    … and ${rows.rows.length - most} more (-o wide)`] : [];
  return [...lines, ...table(screen, rows.head, rows.rows.slice(0, most), 4), ...rest];
}

/** Who can apply a fix, as the opening of a sentence that its summary ends. */
function fixOpening({ access, preventive }: Fix, previous: Fix | undefined): string {
  if (preventive) return 'To prevent it:';
  const who = { namespace: 'you can', cluster: 'a cluster administrator can', node: 'a node administrator can' }[
    access
  ];
  if (!previous) return who.charAt(0).toUpperCase() + who.slice(1);
  return previous.access === access ? 'Or' : `Or ${who}`;
}

/** A summary is an imperative sentence, which reads on from the opening once it starts in lower case. */
export function fixSentence(fix: Fix, previous: Fix | undefined): string {
  const summary = fix.summary
    .replace(/^[A-Z](?=[a-z]+\b)/, (letter) => letter.toLowerCase())
    .replace(/(?<![.:?])$/, '.');
  return `${fixOpening(fix, previous)} ${summary}${fix.disruptive ? ' (disruptive)' : ''}`;
}

function fixLines(screen: Screen, fix: Fix, previous: Fix | undefined): string[] {
  const steps = fix.preventive && !screen.wide && fix.steps.length > 1 ? [] : fix.steps;
  const lines = steps.flatMap((step, index) =>
    stepLines(screen, step, steps.length > 1 ? `    ${index + 1}. ` : '      '),
  );
  return [...paragraph(screen, fixSentence(fix, previous), { lead: '  ' }), ...lines];
}

/** Commands are never wrapped, so that they can be copied. One of several lines starts at the margin for that reason. */
function stepLines(screen: Screen, { description, command, node }: Step, lead: string): string[] {
  if (command === undefined) return paragraph(screen, description, { lead });
  const lines = command.split('\n').map((line) => paint(screen, 'cyan', sanitize(line)));
  const place = node === undefined ? '' : `on ${sanitize(node)}: `;
  if (lines.length > 1) return [...paragraph(screen, place + description, { lead }), ...lines];
  if (!screen.wide) return [lead + place + lines.join('')];
  return [...paragraph(screen, description, { lead }), ' '.repeat(lead.length) + place + lines.join('')];
}

export function gapLines(screen: Screen, gaps: Gap[]): string[] {
  const messages = [...new Set(gaps.map(({ message }) => message))];
  const most = screen.wide || messages.length <= MAX_GAPS + 1 ? Infinity : MAX_GAPS;
  const shown =
    messages.length > most ? [...messages.slice(0, most), `… and ${messages.length - most} more (-o wide)`] : messages;
  return shown.length === 0
    ? []
    : [
        paint(screen, 'yellow', 'Not seen:'),
        ...shown.flatMap((message) => paragraph(screen, message, { lead: '  - ' })),
      ];
}
