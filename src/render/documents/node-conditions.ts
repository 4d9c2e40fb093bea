import { formatTaint, parseQuantity } from '../../kube';
import { qualifiedName } from '../../model/refs';
import type { NodeReport, Report } from '../../model/report';
import { tight, type Block, type DocumentOptions, type Table } from '../blocks';
import { ageAt } from './age';
import { findingBlock, gapBlocks, headline } from './finding';

const isHealthy = ({ type, status }: NodeReport['conditions'][number]): boolean =>
  status === (type === 'Ready' ? 'True' : 'False');

function stateOf({ conditions, taints }: NodeReport): string {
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
function nodeTables(item: NodeReport, observedAt: string | undefined, wide: boolean): Table[] {
  const { conditions, taints, signals, resources, pulls } = item;
  const anyThreshold = signals.some(({ threshold }) => threshold);
  return [
    {
      head: ['CONDITION', 'STATUS', 'FOR', 'MESSAGE'],
      rows: conditions.map((condition) => [
        condition.type,
        condition.status,
        ageAt(observedAt, condition.since),
        wide || !isHealthy(condition) ? (condition.message ?? condition.reason ?? '') : '',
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
      rows: pulls.map(({ pod, image, since }) => [qualifiedName(pod), image, ageAt(observedAt, since)]),
    },
  ];
}

function overview(items: NodeReport[]): Block {
  const rows = items.map((item) => {
    const requested = (name: string): string => {
      const found = item.resources.find(({ resource }) => resource === name);
      return share(found?.requested, found?.allocatable);
    };
    const disk = item.signals.find(({ signal }) => signal === 'nodefs.available');
    return [
      item.node,
      requested('cpu'),
      requested('memory'),
      share(disk?.available, disk?.capacity),
      item.pulls.length > 0 ? String(item.pulls.length) : '',
      stateOf(item),
    ];
  });
  return { type: 'table', head: ['NODE', 'CPU REQ', 'MEM REQ', 'DISK FREE', 'PULLS', 'STATE'], rows };
}

export function nodeConditionsDocument(
  { items, observedAt, gaps }: Report<NodeReport>,
  { wide, named, markdown }: DocumentOptions,
): Block[] {
  if (items.length > 1 && !named && !wide) {
    const findings = items.flatMap((item) => item.findings).filter(({ severity }) => severity !== 'note');
    return [
      overview(items),
      tight(findings.map((finding) => headline(finding))),
      ...gapBlocks([...gaps, ...items.flatMap((item) => item.gaps)], wide),
    ];
  }
  const inFull = (item: NodeReport): Block[] => [
    { type: 'heading', text: `node/${item.node}: ${stateOf(item)}` },
    ...item.findings.map((finding, index) => findingBlock(finding, wide, { brief: index > 0 })),
    ...nodeTables(item, observedAt, wide).map((table): Block => ({ type: 'table', ...table })),
    ...gapBlocks(item.gaps, wide),
  ];
  return [
    ...(items.length > 1 && markdown ? [overview(items)] : []),
    ...items.flatMap(inFull),
    ...gapBlocks(gaps, wide),
  ];
}
