import { groupBy, requirementsOf, selects, type AffinityTerm, type Pod } from '../../kube';
import type { View } from '../../snapshot/view';
import type { Cluster, NodeInfo } from '../cluster';
import { selectorOf } from '../label-keys';
import { doubt, type Filter, type Judge } from '../obstacle';

export const affinityTerms = ({ spec }: Pod): AffinityTerm[] =>
  spec.affinity?.podAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];

export const antiAffinityTerms = ({ spec }: Pod): AffinityTerm[] =>
  spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];

/** The namespaces that a term lists; undefined among them stands for any that its selector may match. */
const namespacesOf = ({ namespaces = [], namespaceSelector }: AffinityTerm, owner: Pod): (string | undefined)[] =>
  namespaceSelector ? [undefined] : namespaces.length > 0 ? namespaces : [owner.metadata.namespace];

/** Whether a term of `owner` is about a pod; undefined where that rests on a namespace that cannot be read. */
export function termMatcher(view: View, term: AffinityTerm, owner: Pod): (other: Pod) => boolean | undefined {
  const selector = selectorOf(term, owner);
  const { namespaces, namespaceSelector } = term;
  return ({ metadata: { labels, namespace = '' } }) => {
    if (!selects(selector, labels)) return false;
    if (namespaces?.includes(namespace)) return true;
    if (!namespaceSelector) return !namespaces?.length && namespace === (owner.metadata.namespace ?? '');
    if (requirementsOf(namespaceSelector).length === 0) return true;
    const { state, value } = view.get('Namespace', namespace);
    return state === 'unknown' ? undefined : selects(namespaceSelector, value?.metadata.labels);
  };
}

interface Matches {
  pods: { pod: Pod; info: NodeInfo }[];
  /** No other pod can match. */
  complete: boolean;
}

/** The scheduled pods that all the terms are about. Terminating pods count. */
function matching(pod: Pod, terms: AffinityTerm[], cluster: Cluster): Matches {
  const matchers = terms.map((term) => termMatcher(cluster.view, term, pod));
  const namespaces = terms.flatMap((term) => namespacesOf(term, pod));
  const complete = cluster.hasAllNodes && namespaces.every((one) => cluster.hasAllPods(one));
  const found: Matches = { pods: [], complete };
  for (const info of cluster.nodes) {
    for (const other of info.pods) {
      const answers = matchers.map((matches) => matches(other));
      if (answers.includes(false)) continue;
      if (answers.includes(undefined)) found.complete = false;
      else found.pods.push({ pod: other, info });
    }
  }
  return found;
}

function byDomain({ pods }: Matches, term: AffinityTerm): Map<string | undefined, Pod[]> {
  const groups = groupBy(pods, ({ info }) => info.label(term.topologyKey));
  groups.delete(undefined);
  return new Map([...groups].map(([domain, members]) => [domain, members.map(({ pod }) => pod)]));
}

/** A pod counts only if it matches every term. The first of a set of pods that attract each other may go anywhere. */
function judgeAffinity(pod: Pod, cluster: Cluster): Judge[] {
  const terms = affinityTerms(pod);
  if (terms.length === 0) return [];
  const matches = matching(pod, terms, cluster);
  const partners = matches.pods.map((match) => match.pod);
  const rules = terms.map((term) => ({ term, domains: byDomain(matches, term) }));
  const isFirst = rules.every(
    ({ term, domains }) => domains.size === 0 && termMatcher(cluster.view, term, pod)(pod) !== false,
  );
  return rules.map(({ term, domains }) => (info) => {
    const domain = info.label(term.topologyKey);
    if (domain === undefined) return [{ kind: 'pod-affinity', term, lacksLabel: true, partners }];
    if (domains.has(domain)) return [];
    if (!matches.complete) return [doubt('other pods')];
    return isFirst ? [] : [{ kind: 'pod-affinity', term, lacksLabel: false, partners }];
  });
}

/** A node without the term's topology key passes. */
function keepApart(kind: 'pod-anti-affinity' | 'existing-anti-affinity', term: AffinityTerm, matches: Matches): Judge {
  const domains = byDomain(matches, term);
  return (info) => {
    const holders = domains.get(info.label(term.topologyKey));
    if (holders) return [{ kind, term, holders }];
    return matches.complete ? [] : [doubt('other pods')];
  };
}

/** The anti-affinity of pods that are already there repels the new pod too. */
function judgeExisting(pod: Pod, { nodes, view }: Cluster): Judge[] {
  const repelling: { pod: Pod; info: NodeInfo; term: AffinityTerm }[] = [];
  let isUnknown = false;
  for (const info of nodes) {
    for (const other of info.podsWithAntiAffinity) {
      for (const term of antiAffinityTerms(other)) {
        const repels = termMatcher(view, term, other)(pod);
        if (repels) repelling.push({ pod: other, info, term });
        isUnknown ||= repels === undefined;
      }
    }
  }
  const judges = [...groupBy(repelling, ({ term }) => term.topologyKey).values()].map((pods) =>
    keepApart('existing-anti-affinity', pods[0].term, { pods, complete: true }),
  );
  return isUnknown ? [...judges, () => [doubt("the pod's namespace")]] : judges;
}

export const interPodAffinity: Filter = (pod, cluster) => [
  ...judgeAffinity(pod, cluster),
  ...antiAffinityTerms(pod).map((term) => keepApart('pod-anti-affinity', term, matching(pod, [term], cluster))),
  ...judgeExisting(pod, cluster),
];
