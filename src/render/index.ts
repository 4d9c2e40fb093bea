import type { Report } from '../model/report';
import { CommandLine } from '../text/command-line';
import { diagnosisDocument } from './documents/diagnosis';
import { kubeletDocument } from './documents/kubelet';
import { nodeConditionsDocument } from './documents/node-conditions';
import { timelineDocument } from './documents/timeline';
import { toMarkdown } from './markdown';
import { toJson, toYaml } from './structured';
import { toTerminal } from './terminal';

export const FORMATS = ['text', 'wide', 'json', 'yaml', 'markdown'] as const;
export type Format = (typeof FORMATS)[number];

export interface RenderOptions {
  /** `text` by default. */
  format?: Format;
  /** The columns to wrap text at. Without it nothing is wrapped. */
  width?: number;
  colour?: boolean;
  /** The subjects were named, so each is shown in full and not as a row of a table. */
  named?: boolean;
  /** Show every setting of a kubelet. */
  all?: boolean;
  /** Writes the commands that the text suggests next. Plain `kubectl` by default. */
  cli?: CommandLine;
  /** False where the input gave ages but no date. JSON and YAML then leave the times out. */
  dated?: boolean;
}

const DOCUMENTS = {
  DiagnosisList: diagnosisDocument,
  KubeletReportList: kubeletDocument,
  NodeReportList: nodeConditionsDocument,
  Timeline: timelineDocument,
};

/** The report of any command, in any format. It does not end in a newline. */
export function render(report: Report<unknown>, options: RenderOptions = {}): string {
  const { format, width, colour = false, named = false, all = false, dated } = options;
  if (format === 'json') return toJson(report, dated);
  if (format === 'yaml') return toYaml(report, dated);
  const markdown = format === 'markdown';
  const cli = options.cli ?? new CommandLine('kubectl');
  const shown = { width, colour, cli, named, all, markdown, wide: markdown || format === 'wide' };
  // A report's kind gives the type of its items.
  const blocks = DOCUMENTS[report.kind](report as Report<never>, shown);
  return (markdown ? toMarkdown(blocks) : toTerminal(shown, blocks)).join('\n');
}
