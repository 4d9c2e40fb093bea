import { groupBy } from '../../kube/group-by';
import { ofKind, type Obstacle } from '../../scheduler/obstacle';
import type { NodeResult } from '../../scheduler/replay';
import type { Evidence } from '../authoring';
import { describe, describeKind, distinctObstacles, formatRounded, freeOf, nodeNames } from './describe';
import { backgroundOf, candidateNodes } from './walls';

/** Up to this many nodes are each told with their own numbers. */
const FEW = 6;
/** Longer names go one to a row, to leave room for the reasons. */
const SHORT_NAMES = 30;

export const describeOpen = ({ unseen }: NodeResult): string =>
  unseen ? `not ruled out, but ${unseen} could not be read` : 'fits';

function namesOf(group: NodeResult[]): string {
  const names = nodeNames(group);
  return names.length <= SHORT_NAMES ? names : nodeNames(group, 1);
}

/** A shortage on many nodes is told by the one that has most. */
function describeShared(obstacle: Obstacle, group: NodeResult[]): string {
  if (obstacle.kind !== 'resources' || obstacle.resource === 'pods' || obstacle.allocatable === 0n)
    return describeKind(obstacle);
  const { resource, requested } = obstacle;
  const most = group
    .flatMap(({ obstacles }) => ofKind(obstacles, 'resources').filter((one) => one.resource === resource))
    .reduce((best, one) => (freeOf(one) > best ? freeOf(one) : best), 0n);
  return `${resource}: at most ${formatRounded(most, resource)} free, needs ${formatRounded(requested, resource, 'up')}`;
}

function rowsOf(verdicts: NodeResult[], inDetail: boolean): string[][] {
  const wordsOf = (verdict: NodeResult, own: boolean): string =>
    distinctObstacles(verdict)
      .map((one) => (own ? describe(one, verdict.info.node) : describeKind(one)))
      .join('; ') || describeOpen(verdict);
  return [...groupBy(verdicts, (verdict) => wordsOf(verdict, inDetail))]
    .flatMap(([words, group]) => group.slice(0, 1).map((first) => ({ words, group, first })))
    .sort((a, b) => a.first.obstacles.length - b.first.obstacles.length || b.group.length - a.group.length)
    .map(({ words, group, first }) => {
      if (inDetail || group.length === 1) return [namesOf(group), wordsOf(first, true)];
      return [
        namesOf(group),
        distinctObstacles(first)
          .map((one) => describeShared(one, group))
          .join('; ') || words,
      ];
    });
}

/** Nodes with the same reasons share a row. Those that the pod was not meant for come last, with that reason alone. */
export function nodeTable(verdicts: NodeResult[], text = 'Node by node:'): Evidence[] {
  if (verdicts.length === 0) return [];
  const meant = new Set(candidateNodes(verdicts));
  const others = verdicts
    .filter((verdict) => !meant.has(verdict))
    .map((verdict) => ({ ...verdict, obstacles: backgroundOf(verdict) }));
  const rows = [...rowsOf([...meant], meant.size <= FEW), ...rowsOf(others, false)];
  return [{ source: 'nodes', text, table: { head: ['NODES', 'WHY NOT'], rows } }];
}
