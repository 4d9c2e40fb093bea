import { matchesNodeAffinity, tolerates, untoleratedTaints } from '../../kube/selectors';
import { conditionOf } from '../../kube/status';
import type { NodeFit } from '../../model/report';
import { CORDON } from '../../scheduler/filters/node-unschedulable';
import { isFeasible } from '../../scheduler/replay';
import type { Evidence, PodContext } from '../authoring';
import { standingOf } from '../filter-failure';
import { assess } from './assessment';
import { CODES, type NodeCondition } from './codes';
import { describe, distinctObstacles } from './describe';
import { futurePod } from './forecast';
import { describeOpen } from './node-table';

/** Every node with all its reasons; undefined where the nodes cannot be read, or the scheduler has not been asked. */
export function judgeNodes(ctx: PodContext): NodeFit[] | undefined {
  const assessment = assess(ctx);
  if (!assessment?.verdicts.length || (assessment.cursory && assessment.walls.length === 0)) return undefined;
  return assessment.verdicts.map((verdict) => {
    const { info, unseen } = verdict;
    const reasons = distinctObstacles(verdict).map((obstacle) => ({
      code: CODES[obstacle.kind],
      message: describe(obstacle, info.node),
    }));
    const isUnsure = isFeasible(verdict) && unseen !== undefined;
    return {
      name: info.name,
      fits: isFeasible(verdict) && !isUnsure,
      reasons: isUnsure ? [{ code: 'unexplained', message: describeOpen(verdict) }] : reasons,
    };
  });
}

/** The nodes that a pod could land on by selector, affinity, cordon and taints alone; undefined where they are unknown. */
export function landingNodes(ctx: PodContext): string[] | undefined {
  const { spec } = ctx.exists ? ctx.pod : futurePod(ctx);
  if (spec.nodeName) return [spec.nodeName];
  const { items, complete } = ctx.view.list('Node');
  if (!complete) return undefined;
  const passesCordon = spec.tolerations?.some((toleration) => tolerates(toleration, CORDON));
  return items
    .filter((node) => matchesNodeAffinity(spec, node) && untoleratedTaints(spec, node).length === 0)
    .filter((node) => passesCordon === true || !node.spec.unschedulable)
    .map(({ metadata }) => metadata.name);
}

export interface ConditionFailure {
  /** The nodes that the pod was meant for and that have the condition; empty where they cannot be named. */
  nodes: string[];
  /** Its place among the findings of the scheduling stage. */
  filterOrder: number;
  rank: number; // LEGACY
  confidence: 'confirmed' | 'likely';
  /** What the scheduler said, and what stops the pod on the other nodes. */
  evidence: Evidence[];
}

/** Whether a node condition, through its taint, keeps an unscheduled pod off the nodes that it was meant for. */
export function conditionFailure(ctx: PodContext, condition: NodeCondition): ConditionFailure | undefined {
  const standing = standingOf(ctx, condition);
  if (!standing) return undefined;
  const { assessment, wall, rank, confidence, evidence } = standing;
  const healthy = condition === 'Ready' ? 'True' : 'False';
  const afflicted = assessment.verdicts.filter(
    ({ info: { node } }) =>
      matchesNodeAffinity(assessment.pod.spec, node) && (conditionOf(node, condition)?.status ?? healthy) !== healthy,
  );
  const namings = [
    wall.verdicts.map(({ info }) => info.name),
    wall.reasons.flatMap(({ nodes }) => nodes),
    afflicted.map(({ info }) => info.name),
  ];
  return {
    nodes: [...new Set(namings.find(({ length }) => length > 0))],
    filterOrder: rank,
    rank,
    confidence,
    evidence,
  };
}
