import type { Diagnosis, KubeletReport, NodeReport, Report, TimelineEntry } from '../model/report';
import { CommandLine } from '../text/command-line';
import { kubeletMarkdown } from './kubelet-markdown';
import { nodeConditionsMarkdown, timelineMarkdown, whyPendingMarkdown } from './markdown';
import { toJson, toYaml } from './structured';
import { kubeletLines } from './text/kubelet';
import { nodeConditionsLines } from './text/node';
import { timelineLines } from './text/timeline';
import { whyPendingLines } from './text/why-pending';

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

/** The report of any command, in any format. It does not end in a newline. */
export function render(report: Report<unknown>, options: RenderOptions = {}): string {
  const {
    format = 'text',
    width,
    colour = false,
    named = false,
    all = false,
    cli = new CommandLine('kubectl'),
    dated,
  } = options;
  if (format === 'json') return toJson(report, dated);
  if (format === 'yaml') return toYaml(report, dated);
  const screen = { width, colour, wide: format === 'wide', cli };
  const isMarkdown = format === 'markdown';
  const lines = {
    DiagnosisList: (own: Report<Diagnosis>) =>
      isMarkdown ? whyPendingMarkdown(own) : whyPendingLines(screen, own, named),
    KubeletReportList: (own: Report<KubeletReport>) =>
      isMarkdown ? kubeletMarkdown(own, all) : kubeletLines(screen, own, all),
    NodeReportList: (own: Report<NodeReport>) =>
      isMarkdown ? nodeConditionsMarkdown(own) : nodeConditionsLines(screen, own, named),
    Timeline: (own: Report<TimelineEntry>) => (isMarkdown ? timelineMarkdown(own) : timelineLines(screen, own)),
  };
  // A report's kind tells the type of its items.
  return lines[report.kind](report as Report<never>).join('\n');
}
