import type { Diagnosis, Evidence, Finding, Gap, NodeReport, Report, Step, TimelineEntry } from '../model/report';
import { listed } from '../text/prose';
import { prefixOf, titleOf } from './text/diagnosis';
import { fixSentence, tagOf } from './text/finding';
import { nodeGrids, nodeOverview, stateOf } from './text/node';
import { sanitize, stack } from './text/screen';
import { NO_EVENTS, timelineRows } from './text/timeline';
import { triageRows } from './text/triage';

/** Text that no Markdown dialect turns into markup, a link, an image or a mention. */
export function escaped(text: string): string {
  return sanitize(text)
    .trim()
    .replace(/[\\`*_[\]<>|~#&!$]|^[-+=]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=\bwww)\./g, '\\$&')
    .replaceAll('@', '&#64;');
}

/** A block whose fence is longer than any run of backticks in it. */
function fenced(lines: string[], language = 'text'): string[] {
  const longest = lines.flatMap((line) => line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return [fence + language, ...lines.map(sanitize), fence];
}

export function markdownTable({ head, rows }: { head: string[]; rows: string[][] }): string[] {
  const columns = head.map((_, column) => column).filter((column) => rows.some((row) => row[column]));
  const line = (row: string[]): string => `| ${columns.map((column) => escaped(row[column] ?? '')).join(' | ')} |`;
  return columns.length === 0 ? [] : [line(head), `|${' --- |'.repeat(columns.length)}`, ...rows.map(line)];
}

function evidenceBlock({ source, text, table, quoted }: Evidence): string[] {
  const body = quoted ? stack([`${escaped(source)}:`], fenced(text.split('\n'))) : [escaped(text)];
  return stack(body, table ? markdownTable(table) : []);
}

function stepBlock({ description, command, node }: Step, index: number): string[] {
  const lead = `${index + 1}. `;
  const block =
    command === undefined ? [] : fenced(command.split('\n'), 'sh').map((line) => ' '.repeat(lead.length) + line);
  return [lead + escaped(node === undefined ? description : `On ${node}: ${description}`), ...block];
}

export function findingMarkdown(finding: Finding, prefix = ''): string[] {
  const { summary, severity, evidence, fixes } = finding;
  return stack(
    [`### ${escaped(prefix + summary)}`],
    [`${severity}: ${escaped(tagOf(finding))}`],
    ...evidence.map(evidenceBlock),
    ...fixes.map((fix, index) =>
      stack([`**${escaped(fixSentence(fix, fixes[index - 1]))}**`], fix.steps.flatMap(stepBlock)),
    ),
  );
}

export const gapsMarkdown = (gaps: Gap[]): string[] =>
  gaps.length === 0 ? [] : ['**Not seen:**', '', ...gaps.map(({ message }) => `- ${escaped(message)}`)];

export function whyPendingMarkdown(report: Report<Diagnosis>): string[] {
  const { items, observedAt, gaps } = report;
  const section = (item: Diagnosis): string[] =>
    stack(
      [`## ${escaped(titleOf(item, observedAt))}`],
      item.pods?.length
        ? [
            `Pods: ${escaped(
              listed(
                item.pods.map(({ name }) => name),
                10,
              ),
            )}`,
          ]
        : [],
      item.activity ? [`Last event: ${escaped(item.activity)}`] : [],
      ...item.findings.map((finding) => findingMarkdown(finding, prefixOf(finding, item))),
      gapsMarkdown(item.gaps),
    );
  const overview = items.length > 1 ? markdownTable(triageRows(report)) : [];
  return stack(
    items.length > 0 ? overview : ['Nothing is stuck or starting.'],
    ...items.map(section),
    gapsMarkdown(gaps),
  );
}

export const timelineMarkdown = (report: Report<TimelineEntry>): string[] =>
  stack(report.items.length > 0 ? markdownTable(timelineRows(report)) : [NO_EVENTS], gapsMarkdown(report.gaps));

export function nodeConditionsMarkdown(report: Report<NodeReport>): string[] {
  const section = (item: NodeReport): string[] =>
    stack(
      [`## ${escaped(`node/${item.node}: ${stateOf(item)}`)}`],
      ...item.findings.map((finding) => findingMarkdown(finding)),
      ...nodeGrids(item, report.observedAt, true).map(markdownTable),
      gapsMarkdown(item.gaps),
    );
  const overview = report.items.length > 1 ? markdownTable(nodeOverview(report)) : [];
  return stack(overview, ...report.items.map(section), gapsMarkdown(report.gaps));
}
