import { groupBy } from '../../kube/group-by';
import { isExtended } from '../../scheduler/lower-request';
import type { Reason } from '../../scheduler/message';
import type { Obstacle } from '../../scheduler/obstacle';
import type { NodeResult } from '../../scheduler/replay';
import { CODES, isCondition, isControlPlaneTaint, stateBehind, wallNameOf, type WallName } from './codes';

/** One kind of obstacle, on the nodes that the pod was meant for. */
export interface FilterFailure {
  name: WallName;
  /** The nodes where it was seen, and where the least else is in the way. */
  verdicts: NodeResult[];
  /** The scheduler's words for it, where it names more than was seen. */
  reasons: Reason[];
  /** The number of nodes on which it counts towards the ranking. */
  weight: number;
  likely?: boolean;
}

export const obstaclesAt = ({ name, verdicts }: FilterFailure): Obstacle[] =>
  verdicts.flatMap(({ obstacles }) => obstacles.filter((obstacle) => wallNameOf(obstacle) === name));

const namesOf = ({ obstacles }: NodeResult): Set<WallName> =>
  new Set(obstacles.map((obstacle) => wallNameOf(obstacle)));

type Test = (obstacle: Obstacle) => boolean;

/** What shows that a pod was not meant for a node: its selector, a device that it needs, the control plane's taint. */
const NOT_MEANT: Test[] = [
  ({ kind }) => kind === 'node-affinity',
  (one) => one.kind === 'resources' && one.allocatable === 0n && isExtended(one.resource),
  (one) => one.kind === 'taint' && isControlPlaneTaint(one.taint),
];

/** What makes a node a second choice: the pod's data is elsewhere, or the node is reserved for others. */
const SECOND_CHOICE: Test[] = [
  ({ kind }) => kind === 'volume-affinity' || kind === 'volume-zone',
  (one) => one.kind === 'taint' && !stateBehind(one.taint),
];

/** A test that would leave no node is no background but the wall itself. */
function narrow(verdicts: NodeResult[], tests: Test[]): NodeResult[] {
  return tests.reduce((left, test) => {
    const passing = left.filter(({ obstacles }) => !obstacles.some(test));
    return passing.length > 0 ? passing : left;
  }, verdicts);
}

export const candidateNodes = (verdicts: NodeResult[]): NodeResult[] => narrow(verdicts, NOT_MEANT);

/** The obstacle for which a node is mere background. */
export const backgroundOf = ({ obstacles }: NodeResult): Obstacle[] =>
  NOT_MEANT.flatMap((test) => obstacles.filter(test)).slice(0, 1);

/** A node that is out of service is what changed, so it outweighs a few that are merely full. */
const FAULT_FACTOR = 4;
/** A node that already has its replica is working as meant, so the wall on any other node comes first. */
const BY_DESIGN = 0.5;
const KEEPS_APART: WallName[] = ['scheduling/pod-anti-affinity', 'scheduling/host-port', 'scheduling/topology-spread'];

function scoreOf({ name, weight }: FilterFailure): number {
  if (isCondition(name) || name === 'scheduling/cordon') return weight * FAULT_FACTOR;
  return KEEPS_APART.includes(name) ? Math.min(weight, BY_DESIGN) : weight;
}

export function ranked(walls: FilterFailure[]): FilterFailure[] {
  const order: WallName[] = Object.values(CODES);
  return walls.toSorted((a, b) => scoreOf(b) - scoreOf(a) || order.indexOf(a.name) - order.indexOf(b.name));
}

/** The walls of the nodes that come closest to taking the pod. Those of second-choice nodes have no weight. */
export function wallsOf(verdicts: NodeResult[]): FilterFailure[] {
  const meant = candidateNodes(verdicts);
  const first = new Set(narrow(meant, SECOND_CHOICE));
  const fewest = [...first].reduce((least, verdict) => Math.min(least, namesOf(verdict).size), Infinity);
  const hits = meant.flatMap((verdict) => {
    const names = [...namesOf(verdict)];
    return names.length <= Math.max(fewest, 1) ? names.map((name) => ({ name, verdict })) : [];
  });
  return [...groupBy(hits, ({ name }) => name)].map(([name, same]) => {
    const all = same.map(({ verdict }) => verdict);
    const chosen = all.filter((verdict) => first.has(verdict));
    return { name, verdicts: chosen.length > 0 ? chosen : all, reasons: [], weight: chosen.length };
  });
}
