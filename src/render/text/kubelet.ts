import type { Finding, KubeletReport, Report } from '../../model/report';
import { findingLines, gapLines, headline } from './finding';
import { comparisons, gapsOf, settingRows, sharedFindings, titleOf, type SettingRow } from './kubelet-rows';
import { paint, paragraph, sanitize, stack, widthOf, type Screen } from './screen';
import { table } from './table';

/** A note that only prevents trouble needs no more than its line. */
const told = (screen: Screen, finding: Finding, prefix = ''): string[] =>
  !screen.wide && finding.fixes.every(({ preventive }) => preventive)
    ? headline(screen, finding, prefix)
    : findingLines(screen, finding, { prefix, brief: finding.severity !== 'blocker' });

const MAX_NAME = 34;
const LEAST_FOR_COLUMNS = 110;

const remarkOn = ({ default: byDefault, from }: SettingRow): string =>
  [from === 'set' ? '' : from, byDefault && `default ${byDefault}`].filter(Boolean).join('; ');

/** Values and defaults can both be long, so they share the last column, which alone can wrap. */
function settingLines(screen: Screen, rows: SettingRow[]): string[] {
  const valueOf = (row: SettingRow): string => `${row.value}${remarkOn(row) ? `  (${remarkOn(row)})` : ''}`;
  if ((screen.width ?? Infinity) >= LEAST_FOR_COLUMNS) {
    const cells = rows.map((row) => [
      row.name,
      row.flag,
      { text: valueOf(row), style: row.default ? undefined : ('dim' as const) },
    ]);
    return table(screen, ['SETTING', 'FLAG', 'VALUE'], cells, 2);
  }
  const column =
    Math.min(
      MAX_NAME,
      rows.reduce((most, { name }) => Math.max(most, widthOf(name)), 0),
    ) + 4;
  return rows.flatMap((row) => {
    const name = `  ${sanitize(row.name)}  `;
    const remark = [row.flag, remarkOn(row)].filter(Boolean).join('; ');
    const text = remark ? `${row.value}  (${remark})` : row.value;
    const style = row.default ? undefined : 'dim';
    if (name.length <= column) return paragraph(screen, text, { lead: name.padEnd(column), style });
    return [name.trimEnd(), ...paragraph(screen, text, { lead: ' '.repeat(column), style })];
  });
}

function settingBlocks(screen: Screen, item: KubeletReport, all: boolean): string[][] {
  const rows = settingRows(item, all, screen.wide);
  const block = (title: string, own: SettingRow[]): string[] =>
    own.length === 0 ? [] : [paint(screen, 'bold', title), ...settingLines(screen, own)];
  return [
    block(
      'Settings that decide whether pods start:',
      rows.filter(({ decisive }) => decisive),
    ),
    block(
      all ? 'All others:' : 'Others that differ from the default (--all shows the rest):',
      rows.filter(({ decisive }) => !decisive),
    ),
  ];
}

const allClear = (screen: Screen, items: KubeletReport[]): string[] =>
  items.some(({ findings }) => findings.some(({ severity }) => severity !== 'note'))
    ? []
    : [`${paint(screen, 'green', '✓')} No fault found in what was read.`];

function oneKubelet(screen: Screen, item: KubeletReport, all: boolean): string[] {
  // The fault comes first and must stay in sight, so the long tail of settings gives way to it.
  const isBlocked = item.findings[0]?.severity === 'blocker' && !all && !screen.wide;
  const [decisive = [], others = []] = settingBlocks(screen, item, all);
  const rest =
    isBlocked && others.length > 9
      ? paragraph(screen, '-o wide adds the other settings that differ from the default.', { style: 'dim' })
      : others;
  return stack(
    paragraph(screen, titleOf(item), { style: 'bold' }),
    allClear(screen, [item]),
    ...item.findings.map((finding) => told(screen, finding)),
    decisive,
    rest,
  );
}

function severalKubelets(screen: Screen, items: KubeletReport[], all: boolean): string[] {
  const pools = comparisons(items, screen.wide);
  const comparison = pools.map(({ title, head, rows }) => {
    const [mark, style] = rows.length > 0 ? (['!', 'yellow'] as const) : (['✓', 'green'] as const);
    const text = rows.length > 0 ? `${title}  kubelet/drift` : title;
    return [
      ...paragraph(screen, text, { lead: `${paint(screen, style, mark)} `, style: 'bold' }),
      ...table(screen, head, rows, 2),
    ];
  });
  const findings = sharedFindings(items);
  const lines = (isBlocker: boolean): string[][] =>
    findings
      .filter(({ finding }) => (finding.severity === 'blocker') === isBlocker)
      .map(({ finding, prefix }) => told(screen, finding, prefix));
  const samples = pools.flatMap((pool) => pool.samples);
  const [node] = samples.flatMap((sample) => sample.node ?? []);
  const details = all
    ? samples.flatMap((item) => [
        paragraph(screen, titleOf(item), { style: 'bold' }),
        ...settingBlocks(screen, item, true),
      ])
    : [
        node === undefined
          ? []
          : [`For one node's settings: ${paint(screen, 'cyan', sanitize(screen.cli.plugin('node-flags', node)))}`],
      ];
  return stack(...lines(true), ...comparison, ...lines(false), ...details);
}

export function kubeletLines(screen: Screen, report: Report<KubeletReport>, all: boolean): string[] {
  const [first, second] = report.items;
  const body = first && !second ? oneKubelet(screen, first, all) : severalKubelets(screen, report.items, all);
  return stack(body, gapLines(screen, gapsOf(report)));
}
