import { isBefore } from '../../kube/stages';
import { typedName } from '../../model/refs';
import { STAGES, type Diagnosis, type Finding, type Stage, type Verdict } from '../../model/report';
import { listed } from '../../text/prose';
import { findingLines, gapLines } from './finding';
import { ageAt, paint, paragraph, stack, widthOf, type Screen, type Style } from './screen';
import { table } from './table';

export const VERDICT_STYLES: Record<Verdict, Style> = {
  stuck: 'red',
  starting: 'yellow',
  started: 'green',
  idle: 'dim',
};

const PASSED: Partial<Record<Stage, string>> = { creation: 'created', scheduling: 'scheduled', admission: 'admitted' };

/** `pod/web in shop: stuck for 14m on node-a` */
export function titleOf(
  { subject, verdict, since, node, replicas, predicted }: Diagnosis,
  observedAt: string | undefined,
): string {
  const age = verdict === 'stuck' || verdict === 'starting' ? ageAt(observedAt, since) : undefined;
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

function progressLines(screen: Screen, { stage, verdict, predicted, findings }: Diagnosis): string[] {
  if (!stage || predicted) return [];
  const isBlocked = findings.some((finding) => finding.severity === 'blocker' && finding.stage === stage);
  const here = verdict === 'stuck' && isBlocked ? paint(screen, 'red', '✗') : paint(screen, 'yellow', '…');
  const cells = STAGES.map((one) => {
    const mark = one === stage ? here : isBefore(one, stage) ? paint(screen, 'green', '✓') : paint(screen, 'dim', '·');
    return `${PASSED[one] ?? one} ${mark}`;
  });
  return [cells.join(widthOf(cells.join('  ')) <= (screen.width ?? Infinity) ? '  ' : ' ')];
}

/** What sets a finding apart from the root cause above it. */
export function prefixOf(finding: Finding, { findings: [first] }: Diagnosis): string {
  if (finding === first || finding.severity !== 'blocker') return '';
  return first?.stage && finding.stage && isBefore(first.stage, finding.stage) ? 'Next: ' : 'Also: ';
}

function nodeLines(screen: Screen, { nodes }: Diagnosis): string[] {
  if (!screen.wide || !nodes) return [];
  const rows = nodes.flatMap(({ name, reasons }) =>
    reasons.length === 0 ? [[name, 'fits']] : reasons.map(({ message }, index) => [index === 0 ? name : '', message]),
  );
  return table(screen, ['NODE', 'VERDICT'], rows);
}

export function diagnosisLines(screen: Screen, item: Diagnosis, observedAt: string | undefined): string[] {
  const names = item.verdict === 'stuck' || screen.wide ? (item.pods ?? []).map(({ name }) => name) : [];
  return stack(
    [
      ...paragraph(screen, titleOf(item, observedAt), { style: 'bold' }),
      ...progressLines(screen, item),
      ...(names.length > 0
        ? paragraph(screen, listed(names, screen.wide ? 100 : 2), { lead: names.length > 1 ? 'pods: ' : 'pod: ' })
        : []),
    ],
    item.activity ? paragraph(screen, item.activity, { lead: 'Last event: ' }) : [],
    ...item.findings.map((finding, index) =>
      findingLines(screen, finding, { prefix: prefixOf(finding, item), brief: index > 0 }),
    ),
    nodeLines(screen, item),
    gapLines(screen, item.gaps),
  );
}
