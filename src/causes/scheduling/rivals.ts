import { claimsOf } from '../../scheduler/claims';
import { withoutPods } from '../../scheduler/cluster';
import { antiAffinityTerms, matcherOf } from '../../scheduler/filters/inter-pod-affinity';
import { clash, hostPortsOf } from '../../scheduler/filters/node-ports';
import { heldClaims } from '../../scheduler/filters/volume-restrictions';
import { holdersOf } from '../../scheduler/obstacle';
import { podsIn } from '../../scheduler/read-cluster';
import { isFeasible, replay, type NodeResult } from '../../scheduler/replay';
import type { Pod } from '../authoring';
import type { FilterResults } from './survey';
import { obstaclesAt, type FilterFailure } from './walls';

/** The scheduled pods of the pod's own namespace, as far as they were read. */
export function neighboursOf({ ctx: { view }, pod, cluster }: FilterResults): Pod[] {
  const { namespace } = pod.metadata;
  const pods = cluster.narrowed ? cluster.nodes.flatMap((info) => info.pods) : podsIn(view.optional, namespace).items;
  return pods.filter(({ metadata, spec }) => spec.nodeName && metadata.namespace === namespace);
}

/** Where only the scheduler's message tells of a wall, the pods of the namespace that conflict with this one. */
function suspectsAt(survey: FilterResults, { name }: FilterFailure): Pod[] {
  const { pod, ctx } = survey;
  const view = ctx.view.optional;
  const repels = (owner: Pod, other: Pod): boolean =>
    antiAffinityTerms(owner).some((term) => matcherOf(view, term, owner)(other));
  switch (name) {
    case 'scheduling/host-port':
      return neighboursOf(survey).filter((other) =>
        hostPortsOf(other).some((held) => hostPortsOf(pod).some((port) => clash(port, held))),
      );
    case 'scheduling/pod-anti-affinity':
      return neighboursOf(survey).filter((other) => repels(pod, other) || repels(other, pod));
    case 'volume/in-use':
      return heldClaims(pod, claimsOf(view, pod), neighboursOf(survey)).flatMap(holdersOf);
    default:
      return [];
  }
}

/** The pods that hold the port, the claim or the place that this one needs. */
export const conflictingPods = (survey: FilterResults, wall: FilterFailure): Pod[] => [
  ...new Set([...obstaclesAt(wall).flatMap(holdersOf), ...(wall.reasons.length > 0 ? suspectsAt(survey, wall) : [])]),
];

/** The present verdicts of the nodes that would open to the pod if some pods left. */
export function openedWithout({ pod, cluster, verdicts }: FilterResults, leaving: readonly Pod[]): NodeResult[] {
  if (leaving.length === 0) return [];
  const gone = new Set(leaving);
  const after = replay(
    pod,
    withoutPods(cluster, (other) => gone.has(other)),
  );
  const opened = new Set(after.filter(isFeasible).map(({ info }) => info.name));
  return verdicts.filter((verdict) => !isFeasible(verdict) && opened.has(verdict.info.name));
}

/** Pods whose leaving would let this one in, and the wall that they make. */
export interface Holdup {
  wall: FilterFailure;
  pods: Pod[];
  /** It rests on the scheduler's message, not on a replay. */
  likely: boolean;
}

/** Whether it is these pods that keep the pod waiting. */
export function heldUpBy(survey: FilterResults, walls: FilterFailure[], suspects: readonly Pod[]): Holdup | undefined {
  if (suspects.length === 0) return undefined;
  const opened = new Set(openedWithout(survey, suspects));
  const isSuspect = new Set(suspects);
  for (const wall of walls) {
    const verdicts = wall.verdicts.filter((verdict) => opened.has(verdict));
    const rivals = conflictingPods(survey, verdicts.length > 0 ? { ...wall, verdicts, reasons: [] } : wall).filter(
      (pod) => isSuspect.has(pod),
    );
    const residents = verdicts.flatMap(({ info }) => info.pods).filter((pod) => isSuspect.has(pod));
    const pods = [rivals, residents, [...suspects]].find(({ length }) => length > 0) ?? [];
    if (verdicts.length > 0) return { wall, pods, likely: false };
    if (wall.reasons.length > 0 && rivals.length > 0) return { wall, pods, likely: true };
  }
  return undefined;
}
