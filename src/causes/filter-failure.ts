import { observed, secondary } from '../evidence/quote';
import type { PodContext } from '../facts/context';
import { refTo } from '../model/refs';
import type { Evidence, Fix } from '../model/report';
import { plural } from '../text/prose';
import { defineCause, type Cause, type Detection, type Explanation } from './cause';
import { legacyAdvise } from './legacy/advice';
import { assess, type SchedulingDiagnosis } from './scheduling/assessment';
import { checkedFixes } from './scheduling/checked-fixes';
import { isCondition, type WallName } from './scheduling/codes';
import { nodeNames } from './scheduling/describe';
import { injectionOf } from './scheduling/injected-selector';
import { nodeTable } from './scheduling/node-table';
import { autoscalerSaid } from './scheduling/said';
import { usesDefaultScheduler } from './scheduling/survey';
import { obstaclesAt, type FilterFailure } from './scheduling/walls';

/** What is particular to one kind of wall. Its fixes are advice, and follow those that the replay has checked. */
export type FindingDraft = Pick<Detection, 'summary' | 'fixes' | 'details' | 'culprits' | 'fault'> & {
  evidence?: Evidence[];
  /** Advice that comes even before the checked fixes. */
  leadingFixes?: Fix[];
  /** It has placed the checked fixes among its own. */
  hasChecked?: boolean;
};
export type Teller = (assessment: SchedulingDiagnosis, wall: FilterFailure) => FindingDraft;

export const remark = (text: string, source = 'replay'): Evidence => observed(source, text);

/** `n1 and n2`, or `3 nodes` where only the scheduler's count is known. */
export function nodesOf({ verdicts, reasons }: FilterFailure): { places: string; one: boolean } {
  const named = [...new Set(reasons.flatMap(({ nodes }) => nodes))];
  const count = Math.max(verdicts.length, ...reasons.map((reason) => reason.count ?? 0));
  if (count === 0) return { places: 'every node', one: true };
  const places =
    count === verdicts.length && count <= 2
      ? nodeNames(verdicts)
      : count === 1 && named[0]
        ? named[0]
        : plural(count, 'node');
  return { places, one: count === 1 };
}

/** What the first finding shows for all of them: the nodes, and what the scheduler and the autoscaler said. */
export function sharedEvidence(assessment: SchedulingDiagnosis): Evidence[] {
  const { ctx, verdicts, said, cluster, disagreement, forecast, cursory } = assessment;
  const injection = injectionOf(ctx);
  const selector = injection?.keys.map((key) => `${key}=${ctx.pod.spec.nodeSelector?.[key] ?? ''}`).join();
  const isSeen =
    cluster.hasAllNodes &&
    verdicts.length > 0 &&
    verdicts.every(({ obstacles }) => obstacles.length > 0) &&
    !disagreement;
  const heading = forecast?.placed
    ? `With those ${forecast.placed} in place:`
    : cluster.hasAllNodes
      ? undefined
      : 'The nodes that were seen:';
  return [
    ...(said ? [isSeen ? secondary(said.quote) : said.quote] : []),
    ...(disagreement ? [remark(disagreement)] : []),
    ...(injection ? [remark(`Its node selector has ${selector ?? ''}, added by ${injection.origin}.`, 'pod')] : []),
    ...nodeTable(verdicts, heading),
    ...(cursory ? [] : [autoscalerSaid(ctx)?.quote ?? []].flat()),
  ];
}

/** A claim that stops the pod before any node is examined is told by the causes of its own family. */
const isTold = (wall: FilterFailure): boolean =>
  ![...obstaclesAt(wall), ...wall.reasons].some(({ kind }) => kind.startsWith('claim-'));

/** The walls to report. While a wait may still end by itself, the one that it will end is enough. */
function toldWalls({ walls, wait, deadlock, ctx }: SchedulingDiagnosis): FilterFailure[] {
  const told = walls.filter((wall) => isTold(wall) && wall !== deadlock?.wall);
  return wait && !ctx.overdue ? told.filter(({ name }) => !isCondition(name)).slice(0, 1) : told;
}

export interface Standing {
  assessment: SchedulingDiagnosis;
  wall: FilterFailure;
  rank: number;
  confidence: 'confirmed' | 'likely';
  evidence: Evidence[];
}

/** A wall's place among the findings, if it is one. */
export function standingOf(ctx: PodContext, name: WallName): Standing | undefined {
  const assessment = assess(ctx);
  const walls = assessment ? toldWalls(assessment) : [];
  const wall = walls.find((one) => one.name === name);
  if (!assessment || !wall) return undefined;
  const { said, deadlock, preemption, cursory, pod } = assessment;
  const leads = wall === walls[0] && !deadlock;
  const isGuess = wall.likely === true || (!said && !usesDefaultScheduler(pod)) || (cursory === true && !ctx.exists);
  const own = wall.verdicts.length > 0 && deadlock === undefined ? nodeTable(wall.verdicts).map(secondary) : [];
  return {
    assessment,
    wall,
    rank: walls.indexOf(wall) + Number(Boolean(deadlock ?? preemption ?? cursory)),
    confidence: isGuess ? 'likely' : 'confirmed',
    evidence: leads ? sharedEvidence(assessment) : [...own, ...(said ? [secondary(said.quote)] : [])],
  };
}

function waitFix({ ctx, wait }: SchedulingDiagnosis): Fix[] {
  const steps = (wait?.leaving ?? []).slice(0, 1).map((pod) => ({
    description: 'See what holds it up',
    command: ctx.cli.on('describe', pod),
  }));
  return steps.length > 0
    ? [legacyAdvise('namespace', 'Wait for the terminating pod, and look at it if it does not go', ...steps)]
    : [];
}

function fewerReplicas({ forecast, ctx }: SchedulingDiagnosis): Fix[] {
  const canScale = forecast && forecast.placed > 0 && ctx.owners.at(-1)?.kind !== 'DaemonSet';
  return canScale
    ? [legacyAdvise('namespace', `Ask for ${plural(forecast.wanted - forecast.placed, 'replica')} fewer`)]
    : [];
}

/** A checked fix mends all that is wrong on its node, so it is printed with the first of that node's walls only. */
function untried(assessment: SchedulingDiagnosis, wall: FilterFailure): FilterFailure['verdicts'] {
  const walls = toldWalls(assessment);
  const earlier = new Set(walls.slice(0, walls.indexOf(wall)).flatMap(({ verdicts }) => verdicts));
  return wall.verdicts.filter((verdict) => !earlier.has(verdict));
}

export function detectFilterFailure(ctx: PodContext, name: WallName, tell: Teller): Detection | undefined {
  const standing = standingOf(ctx, name);
  if (!standing) return undefined;
  const { assessment, wall, rank, confidence } = standing;
  const { wait, forecast } = assessment;
  const {
    summary,
    evidence = [],
    fixes,
    culprits = [],
    hasChecked,
    leadingFixes = [],
    ...rest
  } = tell(assessment, wall);
  const leads = rank === 0;
  const count = leads && forecast?.placed ? `Only ${forecast.placed} of ${forecast.wanted} pods would fit. ` : '';
  const leaving = leads ? (wait?.leaving ?? []).map(refTo) : [];
  const isPassing = wait !== undefined && !ctx.overdue;
  const checked = hasChecked ? [] : checkedFixes(assessment, { ...wall, verdicts: untried(assessment, wall) });
  const blamed = new Map([...leaving, ...culprits].map((ref) => [JSON.stringify(ref), ref]));
  return {
    ...rest,
    summary: count + summary,
    rank,
    confidence,
    transient: wait !== undefined && !ctx.predicted,
    severity: wait && ctx.predicted ? 'warning' : undefined,
    culprits: [...blamed.values()].slice(0, MAX_CULPRITS),
    evidence: [...(wait && leads ? [remark(wait.text)] : []), ...evidence, ...standing.evidence],
    fixes: [
      ...(leads ? waitFix(assessment) : []),
      ...leadingFixes,
      ...checked,
      ...(leads ? fewerReplicas(assessment) : []),
      ...fixes.filter(({ access }) => !isPassing && !checked.some((fix) => fix.access === access)),
    ],
  };
}

export const MAX_CULPRITS = 10;

export const defineWall = (explanation: Explanation & { code: WallName }, tell: Teller): Cause =>
  defineCause({
    ...explanation,
    stage: 'scheduling',
    detect: (subject) => detectFilterFailure(subject, explanation.code, tell),
  });
