import { groupBy } from '../../kube/group-by';
import type { Reason } from '../../scheduler/message';
import type { Obstacle } from '../../scheduler/obstacle';
import { firstFailures, isFeasible, type NodeResult } from '../../scheduler/replay';
import { listed } from '../authoring';
import { isCondition, wallNameOf } from './codes';
import type { ReportedFitError } from './said';
import { saidWalls } from './said-walls';
import type { FilterResults } from './survey';
import { backgroundOf, candidateNodes, ranked, wallsOf, type FilterFailure } from './walls';

export interface Reconciled {
  /** The one that matters most comes first. */
  walls: FilterFailure[];
  /** Where the replay contradicts the scheduler, a sentence that says so. */
  disagreement?: string;
  /** By the present state it fits, so the scheduler's next try should place it. */
  fitsNow?: boolean;
}

const WHY = 'The message may be out of date, or this scheduler may have rules beyond the default ones.';

const keyOf = (one: Obstacle | Reason): string => ('resource' in one ? `${one.kind} ${one.resource ?? ''}` : one.kind);

/** These are read off a node and the pod's spec, so nothing unseen can hide one. */
const isPlain = ({ kind }: Reason): boolean => kind === 'cordon' || kind === 'taint' || kind === 'node-affinity';

/** The scheduler's walls, with what the nodes that were seen add, such as the name of a taint that it hides. */
function ledByScheduler(said: ReportedFitError, verdicts: NodeResult[]): FilterFailure[] {
  const seen = wallsOf(verdicts.filter((verdict) => backgroundOf(verdict).length === 0));
  const walls = saidWalls(said).flatMap((wall) => {
    const hidesTaint = wall.reasons.some(({ kind, taint }) => kind === 'taint' && !taint);
    const same = seen.filter(({ name }) => name === wall.name || (hidesTaint && isCondition(name)));
    return same.length > 0 ? same.map(({ name, verdicts: on }) => ({ ...wall, name, verdicts: on })) : [wall];
  });
  return walls.filter((wall, index) => walls.findIndex(({ name }) => name === wall.name) === index);
}

/** The scheduler's walls that the replay does not account for. */
function unaccounted(said: ReportedFitError, verdicts: NodeResult[]): FilterFailure[] {
  const counts = groupBy(verdicts.flatMap(firstFailures), keyOf);
  const anywhere = new Set(verdicts.flatMap(({ obstacles }) => obstacles.map(({ kind }) => kind)));
  const hasOpenNode = verdicts.some(isFeasible);
  const isUnseen = (reason: Reason): boolean =>
    hasOpenNode && !isPlain(reason)
      ? (reason.count ?? 1) > (counts.get(keyOf(reason))?.length ?? 0)
      : !(anywhere as Set<string>).has(reason.kind);
  return saidWalls(said).filter(({ reasons }) => reasons.some(isUnseen));
}

function merged(seen: FilterFailure[], unseen: FilterFailure[]): FilterFailure[] {
  const joined = unseen.map((wall) => {
    const same = seen.find(({ name }) => name === wall.name);
    return { ...wall, verdicts: same?.verdicts ?? [], weight: Math.max(wall.weight, same?.weight ?? 0) };
  });
  return [...joined, ...seen.filter(({ name }) => !unseen.some((wall) => wall.name === name))];
}

const doubted = (walls: FilterFailure[]): FilterFailure[] => walls.map((wall) => ({ ...wall, likely: true }));

/** Before 1.17 the scheduler read conditions and not their taints, which is all that the replay does. */
const isOldCondition = ({ name, reasons }: FilterFailure): boolean =>
  isCondition(name) && !reasons.some(({ text }) => text.includes('taint'));

/** Weighs the replay against the scheduler's message. Where they differ, the scheduler is trusted. */
export function reconcile({ pod, cluster, verdicts, said }: FilterResults): Reconciled {
  const seen = ranked(wallsOf(verdicts));
  const open = verdicts.filter(isFeasible);
  if (!said?.reasons.some((reason) => wallNameOf(reason))) {
    return { walls: cluster.hasAllNodes && open.length === 0 ? seen : [] };
  }
  const excluded = verdicts.filter((verdict) => firstFailures(verdict)[0]?.kind === 'node-affinity').length;
  const hidesAffinity =
    pod.partial && said.reasons.some(({ kind, count = 0 }) => kind === 'node-affinity' && count > excluded);
  if (!cluster.hasAllNodes || verdicts.length === 0 || hidesAffinity) return { walls: ledByScheduler(said, verdicts) };

  const unseen = unaccounted(said, verdicts);
  if (unseen.length === 0 && open.length === 0) return { walls: seen };
  const isBlind = candidateNodes(verdicts).some((verdict) => verdict.unseen);
  const couldHide = ({ reasons }: FilterFailure): boolean => isBlind && !reasons.every(isPlain);
  if (unseen.length > 0 && unseen.every((wall) => couldHide(wall) || isOldCondition(wall))) {
    return { walls: ranked(merged(seen, unseen)) };
  }
  if (open.length === 0) {
    const disagreement = `The scheduler names a reason that no node shows now. ${WHY}`;
    return { walls: merged(seen, doubted(unseen)), disagreement };
  }
  const fitting = open.filter((verdict) => !verdict.unseen);
  const names = listed(
    (fitting.length > 0 ? fitting : open).map(({ info }) => info.name),
    3,
  );
  const now = fitting.length > 0 ? `it fits on ${names}` : `nothing that was seen keeps it off ${names}`;
  return {
    walls: doubted(unseen.length > 0 ? unseen : saidWalls(said)),
    disagreement: `As the cluster is now, ${now}. ${WHY}`,
    fitsNow: fitting.length > 0,
  };
}
