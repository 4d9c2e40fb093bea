import {
  isConditionTrue,
  isTerminating,
  matchesNodeAffinity,
  requirementsOf,
  selects,
  untoleratedTaints,
} from '../../kube';
import type { Pod, SpreadConstraint } from '../../kube';
import type { Cluster } from '../cluster';
import { selectorOf } from '../label-keys';
import { doubt, type Filter, type Judge } from '../obstacle';

export const hardConstraints = ({ spec }: Pod): SpreadConstraint[] =>
  (spec.topologySpreadConstraints ?? []).filter(({ whenUnsatisfiable }) => whenUnsatisfiable !== 'ScheduleAnyway');

/** From this version on, an empty selector counts no pod. */
const EMPTY_COUNTS_NONE_FROM = 27;

/** Even then, updateWithPod counts the nominated pods. */
const isNominee = (pod: Pod): boolean => !!pod.status.nominatedNodeName && !isConditionTrue(pod, 'PodScheduled');

/** The matching pods of each domain. By default a tainted or full node still forms one, and so holds the minimum down. */
function countByDomain(pod: Pod, constraint: SpreadConstraint, { nodes, minor }: Cluster): Map<string, number> {
  const constraints = hardConstraints(pod);
  const selector = selectorOf(constraint, pod);
  const countsAny = minor < EMPTY_COUNTS_NONE_FROM || requirementsOf(selector ?? {}).length > 0;
  const matches = (other: Pod): boolean =>
    (countsAny || isNominee(other)) &&
    other.metadata.namespace === pod.metadata.namespace &&
    !isTerminating(other) &&
    selects(selector, other.metadata.labels);
  const counts = new Map<string, number>();
  for (const info of nodes) {
    if (constraints.some(({ topologyKey }) => info.label(topologyKey) === undefined)) continue;
    if (constraint.nodeAffinityPolicy !== 'Ignore' && !matchesNodeAffinity(pod.spec, info.node)) continue;
    if (constraint.nodeTaintsPolicy === 'Honor' && untoleratedTaints(pod.spec, info.node).length > 0) continue;
    const domain = info.label(constraint.topologyKey) ?? '';
    counts.set(domain, (counts.get(domain) ?? 0) + info.pods.filter(matches).length);
  }
  return counts;
}

export const podTopologySpread: Filter = (pod, cluster) =>
  hardConstraints(pod).map((constraint): Judge => {
    const isKnown = cluster.hasAllNodes && cluster.hasAllPods(pod.metadata.namespace);
    const counts = countByDomain(pod, constraint, cluster);
    const least = counts.size < (constraint.minDomains ?? 1) ? 0 : Math.min(...counts.values());
    const self = Number(selects(selectorOf(constraint, pod), pod.metadata.labels));
    return (info) => {
      const domain = info.label(constraint.topologyKey);
      if (domain === undefined) return [{ kind: 'spread-label', constraint }];
      if (!isKnown) return [doubt('other pods')];
      const skew = (counts.get(domain) ?? 0) + self - least;
      return skew > (constraint.maxSkew ?? 1) ? [{ kind: 'spread', constraint, domain, counts, least, skew }] : [];
    };
  });
