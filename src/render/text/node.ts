import { parseQuantity } from '../../kube/quantity';
import { formatTaint } from '../../kube/selectors';
import { qualifiedName } from '../../model/refs';
import type { NodeReport, Report } from '../../model/report';
import { findingLines, gapLines, headline } from './finding';
import { ageAt, paragraph, stack, type Screen } from './screen';
import { table } from './table';

type Grid = { head: string[]; rows: string[][] };

const isHealthy = ({ type, status }: NodeReport['conditions'][number]): boolean =>
  status === (type === 'Ready' ? 'True' : 'False');

export function stateOf({ conditions, taints }: NodeReport): string {
  const ready = conditions.find(({ type }) => type === 'Ready');
  const troubles = conditions
    .filter(({ type, status }) => status === 'True' && /Pressure$|^NetworkUnavailable$/.test(type))
    .map(({ type }) => type);
  const cordon = taints.some(({ key }) => key === 'node.kubernetes.io/unschedulable') ? ['cordoned'] : [];
  return [ready ? (isHealthy(ready) ? 'Ready' : 'NotReady') : 'readiness unknown', ...troubles, ...cordon].join(', ');
}

function share(amount: string | undefined, total: string | undefined): string {
  const [part, whole] = [parseQuantity(amount), parseQuantity(total)];
  return part === undefined || !whole ? '' : `${String((100n * part) / whole)}%`;
}

const withShare = (amount: string | undefined, total: string | undefined): string =>
  amount === undefined ? '' : share(amount, total) ? `${amount} (${share(amount, total)})` : amount;

/** The tables of one node, those with no rows too. */
export function nodeGrids(item: NodeReport, observedAt: string | undefined, wide: boolean): Grid[] {
  const { conditions, taints, signals, resources, pulls } = item;
  const anyThreshold = signals.some(({ threshold }) => threshold);
  return [
    {
      head: ['CONDITION', 'STATUS', 'FOR', 'MESSAGE'],
      rows: conditions.map((one) => [
        one.type,
        one.status,
        ageAt(observedAt, one.since) ?? '',
        wide || !isHealthy(one) ? (one.message ?? one.reason ?? '') : '',
      ]),
    },
    { head: ['TAINT'], rows: taints.map((taint) => [formatTaint(taint)]) },
    {
      head: ['SIGNAL', 'AVAILABLE', 'EVICTS BELOW', 'ROOM LEFT'],
      rows: signals.map(({ signal, available, capacity, threshold, headroom = '' }) => [
        signal,
        withShare(available, capacity),
        threshold ?? (anyThreshold ? 'none' : ''),
        headroom.startsWith('-') ? `${headroom.slice(1)} short` : headroom,
      ]),
    },
    {
      head: ['RESOURCE', 'ALLOCATABLE', 'REQUESTED', 'LIMITS'],
      rows: resources.map(({ resource, allocatable, requested, limits }) => [
        resource,
        allocatable,
        withShare(requested, allocatable),
        withShare(limits, allocatable),
      ]),
    },
    {
      head: ['PULLING FOR', 'IMAGE', 'SINCE'],
      rows: pulls.map(({ pod, image, since }) => [qualifiedName(pod), image, ageAt(observedAt, since) ?? '']),
    },
  ];
}

export function nodeOverview({ items }: Report<NodeReport>): Grid {
  const rows = items.map((item) => {
    const requested = (name: string): string =>
      item.resources
        .filter(({ resource }) => resource === name)
        .map((one) => share(one.requested, one.allocatable))
        .join();
    const free = item.signals
      .filter(({ signal }) => signal === 'nodefs.available')
      .map((one) => share(one.available, one.capacity))
      .join();
    return [
      item.node,
      requested('cpu'),
      requested('memory'),
      free,
      item.pulls.length > 0 ? String(item.pulls.length) : '',
      stateOf(item),
    ];
  });
  return { head: ['NODE', 'CPU REQ', 'MEM REQ', 'DISK FREE', 'PULLS', 'STATE'], rows };
}

/** @param named the user named the nodes, and so wants each in full */
export function nodeConditionsLines(screen: Screen, report: Report<NodeReport>, named: boolean): string[] {
  const { items, observedAt, gaps } = report;
  if (items.length > 1 && !named && !screen.wide) {
    const { head, rows } = nodeOverview(report);
    const findings = items.flatMap((item) => item.findings).filter(({ severity }) => severity !== 'note');
    return stack(
      table(screen, head, rows),
      findings.flatMap((finding) => headline(screen, finding)),
      gapLines(screen, [...gaps, ...items.flatMap((item) => item.gaps)]),
    );
  }
  const inFull = (item: NodeReport): string[] =>
    stack(
      paragraph(screen, `node/${item.node}: ${stateOf(item)}`, { style: 'bold' }),
      ...item.findings.map((finding, index) => findingLines(screen, finding, { brief: index > 0 })),
      ...nodeGrids(item, observedAt, screen.wide).map(({ head, rows }) => table(screen, head, rows)),
      gapLines(screen, item.gaps),
    );
  return stack(...items.map(inFull), gapLines(screen, gaps));
}
