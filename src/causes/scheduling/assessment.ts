import { isTerminating } from '../../kube/status';
import { priorityOf } from '../../scheduler/replay';
import { plural, type Pod, type PodContext } from '../authoring';
import { podNames } from './describe';
import { reconcile, type Reconciled } from './reconcile';
import { heldUpBy, neighboursOf } from './rivals';
import { heldUpByOldPods, isSibling, type Deadlock } from './rollout';
import { autoscalerSaid } from './said';
import { isGated, survey, usesDefaultScheduler, type FilterResults } from './survey';
import type { FilterFailure } from './walls';

/** A wait that ends by itself. */
export interface Wait {
  text: string;
  /** The terminating pods that it is for. */
  leaving: Pod[];
}

/** All that the scheduling causes know of a pod. Each of them tells its own part. */
export interface SchedulingDiagnosis extends FilterResults, Reconciled {
  wait?: Wait;
  deadlock?: Deadlock;
  /** The pods that are being evicted for it, as far as they were seen. */
  preemption?: { node: string; victims: Pod[] };
}

const toFront = (walls: FilterFailure[], first: FilterFailure): FilterFailure[] => [
  first,
  ...walls.filter((wall) => wall !== first),
];

/** A nomination is out of date once its node has no victim left and still no room. */
function preemptionOf({ pod, verdicts, said }: FilterResults): SchedulingDiagnosis['preemption'] {
  const node = pod.status.nominatedNodeName;
  if (!node || !said) return undefined;
  const verdict = verdicts.find(({ info }) => info.name === node);
  const victims = verdict?.info.terminating.filter((other) => priorityOf(other) < priorityOf(pod)) ?? [];
  const isOver = verdict?.info.complete && victims.length === 0 && verdict.obstacles.length > 0;
  return isOver ? undefined : { node, victims };
}

function waitForLeavers(found: FilterResults, walls: FilterFailure[]): Partial<SchedulingDiagnosis> | undefined {
  const { nodes, hasAllNodes } = found.cluster;
  const seen = new Set([
    ...nodes.flatMap(({ terminating }) => terminating),
    ...(hasAllNodes ? [] : neighboursOf(found).filter(isTerminating)),
  ]);
  const unseenRoom = walls.find(({ name, reasons }) => name === 'scheduling/resources' && reasons.length > 0);
  const predecessors = [...seen].filter((other) => isSibling(found, other));
  const holdup =
    heldUpBy(found, walls, [...seen]) ??
    (unseenRoom && predecessors.length > 0 ? { wall: unseenRoom, pods: predecessors, likely: true } : undefined);
  if (!holdup) return undefined;
  const { wall, pods, likely } = holdup;
  const ctx = pods.length === 1 ? `${podNames(pods)} is` : `${plural(pods.length, 'pod')}, ${podNames(pods)}, are`;
  const text = `${ctx} already terminating, which ${likely ? 'may make' : 'makes'} room for this one.`;
  return { walls: toFront(walls, wall), wait: { text, leaving: pods } };
}

function waitForRollout(found: FilterResults, walls: FilterFailure[]): Partial<SchedulingDiagnosis> | undefined {
  const holdup = found.forecast && !found.forecast.deadlocked ? undefined : heldUpByOldPods(found, walls);
  if (!holdup) return undefined;
  if (!holdup.update.canProceed || found.forecast) return { deadlock: holdup };
  const text = `The rollout is under way, and removes old pods such as ${podNames(holdup.pods.slice(0, 1))} as new ones become ready.`;
  return { walls: toFront(walls, holdup.wall), wait: { text, leaving: [] } };
}

function waitForScheduler({ ctx }: FilterResults, { fitsNow }: Reconciled): Partial<SchedulingDiagnosis> | undefined {
  if (autoscalerSaid(ctx)?.scalesUp) return { wait: { text: 'The autoscaler is adding a node for it.', leaving: [] } };
  return fitsNow ? { wait: { text: 'The scheduler tries again within five minutes.', leaving: [] } } : undefined;
}

/** Whoever holds a gate may still change the pod, and another scheduler has rules of its own. */
function isOutOfHand({ pod, said, forecast, ctx }: FilterResults): boolean {
  if (forecast && (forecast.preempts || forecast.placed === forecast.wanted)) return true;
  return isGated(pod) || (!said && !usesDefaultScheduler(pod) && !ctx.overdue);
}

function assessAfresh(ctx: PodContext): SchedulingDiagnosis | undefined {
  const found = survey(ctx);
  if (!found) return undefined;
  if (isOutOfHand(found)) return { ...found, walls: [] };
  const reconciled = reconcile(found);
  const { walls } = reconciled;
  const preemption = preemptionOf(found);
  if (preemption) return { ...found, ...reconciled, preemption, walls: ctx.overdue ? walls : [] };
  if (walls.length === 0 || found.cursory) return { ...found, ...reconciled };
  const passing = waitForLeavers(found, walls) ?? waitForRollout(found, walls) ?? waitForScheduler(found, reconciled);
  return { ...found, ...reconciled, ...passing };
}

const assessments = new WeakMap<PodContext, SchedulingDiagnosis | undefined>();

/** Worked out once for all the causes that are asked about a case. */
export function assess(ctx: PodContext): SchedulingDiagnosis | undefined {
  if (!assessments.has(ctx)) assessments.set(ctx, assessAfresh(ctx));
  return assessments.get(ctx);
}
