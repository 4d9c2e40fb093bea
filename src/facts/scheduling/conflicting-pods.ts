import type { Pod } from '../../kube';
import { claimsOf, holdersOf, isFeasible, namesOf, obstaclesOf, podsIn, replay, withoutPods } from '../../scheduler';
import type { FilterFailure, NodeResult } from '../../scheduler';
import { antiAffinityTerms, termMatcher } from '../../scheduler/filters/inter-pod-affinity';
import { holdsPort, hostPortsOf } from '../../scheduler/filters/node-ports';
import { heldClaims } from '../../scheduler/filters/volume-restrictions';
import type { ComparedResults, FilterResults } from './filter-results';

/** The scheduled pods of the pod's own namespace, as far as they were read. */
export function neighboursOf({ ctx: { view }, pod, cluster }: FilterResults): Pod[] {
  const { namespace } = pod.metadata;
  const pods = cluster.narrowed ? cluster.nodes.flatMap((info) => info.pods) : podsIn(view.optional, namespace).items;
  return pods.filter(({ metadata, spec }) => spec.nodeName && metadata.namespace === namespace);
}

/** Where only the scheduler's message shows a failure, the pods of the namespace that conflict with this one. */
function suspectsOf(replayed: FilterResults, { name }: FilterFailure): Pod[] {
  const { pod, ctx } = replayed;
  const view = ctx.view.optional;
  const repels = (owner: Pod, other: Pod): boolean =>
    antiAffinityTerms(owner).some((term) => termMatcher(view, term, owner)(other));
  if (name === 'scheduling/host-port')
    return neighboursOf(replayed).filter((other) => hostPortsOf(pod).some((port) => holdsPort(other, port)));
  if (name === 'scheduling/pod-anti-affinity')
    return neighboursOf(replayed).filter((other) => repels(pod, other) || repels(other, pod));
  return name === 'volume/in-use'
    ? heldClaims(pod, claimsOf(view, pod), neighboursOf(replayed)).flatMap(holdersOf)
    : [];
}

/** The pods that hold the port, the claim or the place that this one needs. */
export function conflictingPods(replayed: FilterResults, failure: FilterFailure): Pod[] {
  const suspects = failure.unconfirmedReasons.length > 0 ? suspectsOf(replayed, failure) : [];
  return [...new Set([...obstaclesOf(failure).flatMap(holdersOf), ...suspects])];
}

/** The present results of the nodes that would open to the pod if some pods left. */
export function nodesFeasibleWithout({ pod, cluster, results }: FilterResults, leaving: readonly Pod[]): NodeResult[] {
  if (leaving.length === 0) return [];
  const gone = new Set(leaving);
  const emptier = withoutPods(cluster, (other) => gone.has(other));
  const opened = new Set(namesOf(replay(pod, emptier).filter(isFeasible)));
  return results.filter((result) => !isFeasible(result) && opened.has(result.info.name));
}

/** Pods whose leaving would let this one in, and the failure that they cause. */
export interface BlockingPods {
  failure: FilterFailure;
  pods: Pod[];
  /** It rests on the scheduler's message, not on a replay. */
  likely: boolean;
}

/** Whether it is these pods that keep the pod waiting. */
export function blockingPods(replayed: ComparedResults, suspects: Pod[]): BlockingPods | undefined {
  if (suspects.length === 0) return undefined;
  const opened = new Set(nodesFeasibleWithout(replayed, suspects));
  const isSuspect = new Set(suspects);
  for (const failure of replayed.failures) {
    const results = failure.results.filter((result) => opened.has(result));
    const atStake = results.length > 0 ? { ...failure, results, unconfirmedReasons: [] } : failure;
    const holders = conflictingPods(replayed, atStake).filter((pod) => isSuspect.has(pod));
    const residents = results.flatMap(({ info }) => info.pods).filter((pod) => isSuspect.has(pod));
    const pods = [holders, residents, suspects].find(({ length }) => length > 0) ?? [];
    if (results.length > 0) return { failure, pods, likely: false };
    if (failure.unconfirmedReasons.length > 0 && holders.length > 0) return { failure, pods, likely: true };
  }
  return undefined;
}
