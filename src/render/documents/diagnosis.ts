import { isBefore } from '../../kube';
import { typedName } from '../../model/refs';
import { STAGES, type Diagnosis, type Finding, type Report, type Stage } from '../../model/report';
import { listed } from '../../text/prose';
import { tight, type Block, type DocumentOptions, type Mark } from '../blocks';
import { ageAt } from './age';
import { findingBlock, gapBlocks } from './finding';
import { triageDocument, triageSummary } from './triage';

const PASSED: Partial<Record<Stage, string>> = { creation: 'created', scheduling: 'scheduled', admission: 'admitted' };

/** `pod/web in shop: stuck for 14m on node-a` */
function titleOf(
  { subject, verdict, since, node, replicas, predicted }: Diagnosis,
  observedAt: string | undefined,
): string {
  const age = verdict === 'stuck' || verdict === 'starting' ? ageAt(observedAt, since) : '';
  const outlook = {
    stuck: 'will not start',
    starting: 'nothing known stops it',
    started: 'started',
    idle: 'wants no pod',
  };
  const state = predicted
    ? outlook[verdict]
    : `${verdict === 'idle' ? 'idle: it wants no pod now' : verdict}${age ? ` for ${age}` : ''}`;
  const count =
    replicas && replicas.wanted > 0 && !predicted ? `, ${replicas.started} of ${replicas.wanted} started` : '';
  return `${typedName(subject)}${subject.namespace ? ` in ${subject.namespace}` : ''}: ${state}${node ? ` on ${node}` : ''}${count}`;
}

function progress({ stage, verdict, predicted, findings }: Diagnosis): Block[] {
  if (!stage || predicted) return [];
  const isBlocked =
    verdict === 'stuck' && findings.some((finding) => finding.severity === 'blocker' && finding.stage === stage);
  const markOf = (at: Stage): Mark =>
    at === stage ? (isBlocked ? 'blocker' : 'waiting') : isBefore(at, stage) ? 'passed' : 'note';
  return [{ type: 'progress', stages: STAGES.map((at) => ({ name: PASSED[at] ?? at, mark: markOf(at) })) }];
}

/** What sets a finding apart from the root cause above it. */
function prefixOf(finding: Finding, { findings: [first] }: Diagnosis): string {
  if (finding === first || finding.severity !== 'blocker') return '';
  return first?.stage && finding.stage && isBefore(first.stage, finding.stage) ? 'Next: ' : 'Also: ';
}

function podNames({ pods = [], verdict }: Diagnosis, { wide, markdown }: DocumentOptions): Block[] {
  if (pods.length === 0 || (verdict !== 'stuck' && !wide)) return [];
  const names = pods.map(({ name }) => name);
  const label = markdown ? 'Pods: ' : names.length > 1 ? 'pods: ' : 'pod: ';
  return [{ type: 'paragraph', label, text: listed(names, markdown ? 10 : wide ? 100 : 2) }];
}

function nodeTable({ nodes = [] }: Diagnosis): Block {
  const rows = nodes.flatMap(({ name, reasons }) =>
    reasons.length === 0 ? [[name, 'fits']] : reasons.map(({ message }, index) => [index === 0 ? name : '', message]),
  );
  return { type: 'table', head: ['NODE', 'VERDICT'], rows };
}

function diagnosisBlocks(item: Diagnosis, observedAt: string | undefined, options: DocumentOptions): Block[] {
  const { wide, markdown } = options;
  const blocks = [
    tight([{ type: 'heading', text: titleOf(item, observedAt) }, ...progress(item), ...podNames(item, options)]),
  ];
  if (item.activity) blocks.push({ type: 'paragraph', label: 'Last event: ', text: item.activity });
  return [
    ...blocks,
    ...item.findings.map((finding, index) =>
      findingBlock(finding, wide, { prefix: prefixOf(finding, item), brief: index > 0 }),
    ),
    ...(wide && !markdown ? [nodeTable(item)] : []),
    ...gapBlocks(item.gaps, wide),
  ];
}

export function diagnosisDocument(report: Report<Diagnosis>, options: DocumentOptions): Block[] {
  const { items, observedAt, gaps } = report;
  if (items.length > 1 && !options.named && !options.markdown) return triageDocument(report, options);
  const blocks = items.flatMap((item) => diagnosisBlocks(item, observedAt, options));
  if (items.length === 0) blocks.push({ type: 'paragraph', text: 'Nothing is stuck or starting.' });
  if (items.length > 1 && options.markdown) blocks.unshift(...triageSummary(report));
  return [...blocks, ...gapBlocks(gaps, options.wide)];
}
