import type { KubeletReport, Report } from '../model/report';
import { escaped, findingMarkdown, gapsMarkdown, markdownTable } from './markdown';
import { comparisons, gapsOf, settingRows, sharedFindings, titleOf } from './text/kubelet-rows';
import { stack } from './text/screen';

const settingsTable = (item: KubeletReport, all: boolean): string[] =>
  markdownTable({
    head: ['Setting', 'Flag', 'Value', 'Default', 'From'],
    rows: settingRows(item, all, true).map((row) => [row.name, row.flag, row.value, row.default, row.from]),
  });

const heading = (text: string): string[] => [`## ${escaped(text)}`];

export function kubeletMarkdown(report: Report<KubeletReport>, all: boolean): string[] {
  const [first, second] = report.items;
  const gaps = gapsMarkdown(gapsOf(report));
  if (first && !second) {
    const findings = first.findings.map((finding) => findingMarkdown(finding));
    return stack(heading(titleOf(first)), ...findings, settingsTable(first, all), gaps);
  }
  const pools = comparisons(report.items, true);
  return stack(
    ...pools.flatMap((pool) => [heading(pool.title), markdownTable(pool)]),
    ...sharedFindings(report.items).map(({ finding, prefix }) => findingMarkdown(finding, prefix)),
    ...(all ? pools.flatMap(({ samples }) => samples) : []).flatMap((item) => [
      heading(titleOf(item)),
      settingsTable(item, true),
    ]),
    gaps,
  );
}
