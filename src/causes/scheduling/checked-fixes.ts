import type { PodSpec } from '../../kube/objects/pod';
import { controllerOf } from '../../kube/owners';
import { formatRequirement, labelOf } from '../../kube/selectors';
import type { Fix } from '../../model/report';
import { NodeInfo, withNode, type Cluster } from '../../scheduler/cluster';
import type { Label } from '../../scheduler/edits';
import { withoutFoldedKeys } from '../../scheduler/label-keys';
import { ofKind, type Obstacle } from '../../scheduler/obstacle';
import { patchBetween } from '../../scheduler/patch';
import { withPodsOn } from '../../scheduler/read-cluster';
import { isFeasible, replay, runFilters, type NodeResult } from '../../scheduler/replay';
import { capitalised, editableSpec, listed } from '../authoring';
import { legacyChangePod } from '../legacy/change-pod';
import { isControlPlaneTaint } from './codes';
import { freeOf, nodeNames, unmetOf } from './describe';
import { nearLabels } from './near-labels';
import { optionsFor, type Correction, type Remedy } from './remedies';
import type { FilterResults } from './survey';
import type { FilterFailure } from './walls';

/** Each try replays the whole cluster, so only the most promising nodes get one. */
const MAX_TRIES = 4;

function correctionFor({ nodes }: Cluster): Correction {
  const known = new Map<string, Label[]>();
  return (requirement, { metadata }) => {
    const labels = known.get(formatRequirement(requirement)) ?? nearLabels(requirement, nodes);
    known.set(formatRequirement(requirement), labels);
    return labels.find(({ key, value }) => labelOf(metadata.labels, key) === value);
  };
}

/** How much has to change for a node to take the pod: a typo is least, and a shortage counts by its share. */
function costOf({ obstacles, info }: NodeResult, correct: Correction): number {
  const cost = (obstacle: Obstacle): number => {
    if (obstacle.kind === 'resources') return 2 - Number(freeOf(obstacle)) / Number(obstacle.requested);
    if (obstacle.kind !== 'node-affinity') return 1;
    return unmetOf(obstacle).reduce((sum, requirement) => sum + (correct(requirement, info.node) ? 0.5 : 2), 0);
  };
  return obstacles.reduce((sum, obstacle) => sum + cost(obstacle), 0);
}

/** Remedies for all of a node's obstacles, on one side where there is a choice. */
function planFor(
  survey: FilterResults,
  { obstacles, info }: NodeResult,
  side: 'pod' | 'node',
  correct: Correction,
): Remedy[] | undefined {
  const chosen = obstacles
    .flatMap((obstacle) => optionsFor(survey, obstacle, info.node, correct))
    .map((options) => options[side] ?? options.pod ?? options.node);
  const remedies = chosen.filter((remedy) => remedy !== undefined);
  const written = editableSpec(survey.ctx);
  const isPasted = (survey.ctx.owners.at(-1) ?? survey.ctx.pod).partial;
  const takesHold = ({ edit }: Remedy): boolean => {
    const fields = edit && Object.keys(patchBetween(written, edit(written)));
    // What is not in the template was injected, and would come back. A list from a paste may lack entries.
    return !fields || (fields.length > 0 && !(isPasted && !written.tolerations && fields.includes('tolerations')));
  };
  const isWhole = remedies.length > 0 && remedies.length === chosen.length && remedies.every(takesHold);
  return isWhole ? [...new Map(remedies.map((remedy) => [remedy.says, remedy])).values()] : undefined;
}

const edited = (spec: PodSpec, plan: Remedy[]): PodSpec =>
  plan.reduce((result, { edit }) => edit?.(result) ?? result, spec);

function changed(cluster: Cluster, name: string, plan: Remedy[]): Cluster {
  const info = cluster.nodes.find((one) => one.name === name);
  const node = info && plan.reduce((result, { change }) => change?.(result) ?? result, info.node);
  return info && node && node !== info.node ? withNode(cluster, new NodeInfo(node, info.pods, info.complete)) : cluster;
}

/** Replays the pod with the plan applied, and says where it then goes. Undefined where the plan does not place it. */
function outcomeOf(
  { pod, cluster, forecast }: FilterResults,
  { info: { name } }: NodeResult,
  plan: Remedy[],
): string | undefined {
  const open = replay({ ...pod, spec: edited(pod.spec, plan) }, changed(cluster, name, plan)).filter(isFeasible);
  const target = open.find(({ info }) => info.name === name);
  if (!target) return undefined;
  if (forecast && forecast.wanted > 1) {
    const placed = forecast.place(changed(forecast.start, name, plan), (spec) => edited(spec, plan));
    if (placed < forecast.wanted) return undefined;
    if (!target.unseen) return `all ${placed} pods then fit`;
  }
  if (target.unseen) return `nothing seen then keeps it off ${name}, though ${target.unseen} went unread`;
  return `it then fits on ${nodeNames(
    open.filter(({ unseen }) => !unseen),
    2,
  )}`;
}

function fixOf({ ctx }: FilterResults, plan: Remedy[], outcome: string): Fix {
  const summary = `${capitalised(
    listed(
      plan.map(({ says }) => says),
      Infinity,
    ),
  )}; ${outcome}`;
  const written = editableSpec(ctx);
  const onNode = plan.flatMap((remedy) =>
    remedy.change ? { description: capitalised(remedy.says), command: ctx.cli.command(...remedy.words) } : [],
  );
  if (onNode.length === plan.length) return { summary, access: 'cluster', disruptive: false, steps: onNode };
  const wanted = edited(written, plan);
  const isCopied =
    ctx.exists && !controllerOf(ctx.pod) && Object.keys(patchBetween(written, wanted)).join() !== 'tolerations';
  const result = isCopied ? edited(withoutFoldedKeys(written), plan) : wanted;
  const fix = legacyChangePod(ctx, summary, { spec: patchBetween(written, result) });
  return onNode.length > 0 ? { ...fix, access: 'cluster', steps: [...onNode, ...fix.steps] } : fix;
}

const needsControlPlane = ({ obstacles }: NodeResult): boolean =>
  ofKind(obstacles, 'taint').some(({ taint }) => isControlPlaneTaint(taint));

/** The smallest change to the pod, and the smallest to a node, that get it past a wall and all else on one node. */
export function checkedFixes(found: FilterResults, wall: FilterFailure): Fix[] {
  const correct = correctionFor(found.cluster);
  const promising = wall.verdicts
    .filter((verdict) => wall.name === 'scheduling/taint' || !needsControlPlane(verdict))
    .map((verdict) => ({ info: verdict.info, cost: costOf(verdict, correct) }))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, MAX_TRIES)
    .map(({ info }) => info);
  const unread = promising.filter(({ complete }) => !complete);
  const cluster = found.cluster.narrowed && unread.length > 0 ? withPodsOn(found.cluster, unread) : found.cluster;
  if (!cluster || promising.length === 0) return [];
  const survey = { ...found, cluster };
  const judge = runFilters(survey.pod, cluster);
  const targets = promising.flatMap(({ name }) => cluster.nodes.filter((info) => info.name === name).map(judge));
  const fixes = (['pod', 'node'] as const).flatMap((side) => {
    for (const target of targets) {
      const plan = planFor(survey, target, side, correct);
      const outcome = plan && outcomeOf(survey, target, plan);
      if (outcome) return fixOf(survey, plan, outcome);
    }
    return [];
  });
  return [...new Map(fixes.map((fix) => [fix.summary, fix])).values()];
}
