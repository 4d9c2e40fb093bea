import { CAUSES } from '../causes/catalogue';
import { formatAmount } from '../evidence/signals';
import { allocationsOf } from '../facts/allocations';
import type { NodeContext } from '../facts/context';
import { queueOn } from '../facts/pull-queue';
import { signalsOf, type Signal } from '../facts/signals';
import { formatQuantity, formatTime, type Node } from '../kube';
import { compareText } from '../model/refs';
import type { Finding, NodeReport } from '../model/report';
import type { Snapshot } from '../snapshot/snapshot';
import { View } from '../snapshot/view';
import { findNodes } from './find-subject';
import { toCandidate, toFinding } from './findings';
import { reportOf, type Answer, type DiagnoseOptions, type Question } from './question';
import { rank } from './rank';

export function nodeConditions(snapshot: Snapshot, options: DiagnoseOptions, question: Question): Answer<NodeReport> {
  const view = new View(snapshot);
  const { nodes, unanswered } = findNodes(view, question);
  const isBlocked = ({ findings }: NodeReport): boolean => findings.some(({ severity }) => severity === 'blocker');
  const items = nodes
    .map((node) => reportOn(new View(snapshot), options, node))
    .sort((a, b) => Number(isBlocked(b)) - Number(isBlocked(a)) || compareText(a.node, b.node));
  return { report: reportOf(snapshot, 'NodeReportList', items, view.gaps), blocked: items.some(isBlocked), unanswered };
}

function reportOn(view: View, options: DiagnoseOptions, node: Node): NodeReport {
  const { name } = node.metadata;
  const queue = queueOn(view, name, undefined, true);
  return {
    node: name,
    conditions: (node.status.conditions ?? []).map(({ type, status, lastTransitionTime, reason, message }) => ({
      type,
      status,
      since: lastTransitionTime,
      reason,
      message,
    })),
    taints: (node.spec.taints ?? []).map(({ key, value, effect }) => ({ key, value, effect })),
    signals: signalsOf(view, name).map(signalRow),
    resources: allocationsOf(view, node).map(({ resource, allocatable, requested, limits }) => {
      const format = (amount: bigint | undefined): string | undefined =>
        amount === undefined ? undefined : formatQuantity(amount, resource);
      return {
        resource,
        allocatable: formatQuantity(allocatable, resource),
        requested: format(requested),
        limits: format(limits),
      };
    }),
    pulls: queue.pulls.map(({ ref, image, since }) => ({
      pod: ref,
      image,
      since: since === undefined ? undefined : formatTime(since),
    })),
    findings: nodeFindings({ stuckAfter: options.stuckAfter, view, node }, options),
    gaps: view.gaps,
  };
}

function signalRow(signal: Signal): NodeReport['signals'][number] {
  const { name, threshold, available, capacity, limit } = signal;
  const format = (amount: number | undefined): string | undefined =>
    amount === undefined ? undefined : formatAmount(signal, amount);
  const headroom = available === undefined || limit === undefined ? undefined : available - limit;
  return {
    signal: name,
    threshold,
    available: format(available),
    capacity: format(capacity),
    headroom: format(headroom),
  };
}

const nodeFindings = (ctx: NodeContext, { cli }: DiagnoseOptions): Finding[] =>
  rank(
    CAUSES.flatMap((cause) =>
      [cause.detectOnNode?.(ctx) ?? []].flat().map((found) => toCandidate({ ...cause, stage: undefined }, found)),
    ),
  ).map((candidate) => toFinding(candidate, ctx, cli));
