import {
  isConditionTrue,
  isTerminating,
  labelOf,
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

const EMPTY_COUNTS_NONE_FROM = 27;

/** An empty selector counts no pod, except that updateWithPod counts the nominated ones. */
const isNominee = (pod: Pod): boolean => !!pod.status.nominatedNodeName && !isConditionTrue(pod, 'PodScheduled');

/** The matching pods of each domain. By default a tainted or full node still forms one, and so holds the minimum down. */
function domainsOf(pod: Pod, constraint: SpreadConstraint, { nodes, minor }: Cluster): Map<string, Pod[]> {
  const keys = hardConstraints(pod).map(({ topologyKey }) => topologyKey);
  const selector = selectorOf(constraint, pod);
  const countsAny = minor < EMPTY_COUNTS_NONE_FROM || requirementsOf(selector ?? {}).length > 0;
  const counts = (other: Pod): boolean =>
    other.metadata.namespace === pod.metadata.namespace &&
    !isTerminating(other) &&
    selects(selector, other.metadata.labels);
  const domains = new Map<string, Pod[]>();
  for (const { node, pods } of nodes) {
    if (keys.some((key) => labelOf(node.metadata.labels, key) === undefined)) continue;
    if (constraint.nodeAffinityPolicy !== 'Ignore' && !matchesNodeAffinity(pod.spec, node)) continue;
    if (constraint.nodeTaintsPolicy === 'Honor' && untoleratedTaints(pod.spec, node).length > 0) continue;
    const domain = labelOf(node.metadata.labels, constraint.topologyKey) ?? '';
    const members = domains.get(domain) ?? [];
    members.push(...pods.filter((other) => (countsAny || isNominee(other)) && counts(other)));
    domains.set(domain, members);
  }
  return domains;
}

function judgeConstraint(pod: Pod, constraint: SpreadConstraint, cluster: Cluster): Judge {
  const isKnown = cluster.hasAllNodes && cluster.hasAllPods(pod.metadata.namespace);
  const domains = domainsOf(pod, constraint, cluster);
  const fewest = [...domains.values()].reduce((least, { length }) => Math.min(least, length), Infinity);
  const least = domains.size < (constraint.minDomains ?? 1) ? 0 : fewest;
  const self = Number(selects(selectorOf(constraint, pod), pod.metadata.labels));
  return ({ node }) => {
    const domain = labelOf(node.metadata.labels, constraint.topologyKey);
    if (domain === undefined) return [{ kind: 'spread-label', constraint }];
    if (!isKnown) return [doubt('other pods')];
    const skew = (domains.get(domain)?.length ?? 0) + self - least;
    return skew > (constraint.maxSkew ?? 1) ? [{ kind: 'spread', constraint, domain, domains, least, skew }] : [];
  };
}

export const podTopologySpread: Filter = (pod, cluster) => {
  const judges = hardConstraints(pod).map((constraint) => judgeConstraint(pod, constraint, cluster));
  return judges.length > 0 ? (info) => judges.flatMap((judge) => judge(info)) : undefined;
};
