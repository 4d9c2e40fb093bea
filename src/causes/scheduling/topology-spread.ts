import { describeKind, domainNoun } from '../../evidence/obstacles';
import { detectFilterFailure, type FilterContext, type FindingDraft } from '../../fixes/filter-failure';
import { labelOf } from '../../kube';
import { hardConstraints } from '../../scheduler/filters/pod-topology-spread';
import { ofKind, type Obstacle } from '../../scheduler/obstacle';
import type { NodeResult } from '../../scheduler/replay';
import { defineCause, fix, listed, observed, plural, refTo } from '../authoring';

const SOFTEN = fix('namespace', 'Set whenUnsatisfiable: ScheduleAnyway on the constraint');

function skewed(results: NodeResult[], { constraint, domains, least }: Obstacle<'spread'>): FindingDraft {
  const { topologyKey, maxSkew = 1, minDomains = 1, nodeTaintsPolicy } = constraint;
  const noun = domainNoun(topologyKey);
  const counts = [...domains].map(([domain, { length }]) => ({ domain, length })).sort((a, b) => a.length - b.length);
  const pods = Object.fromEntries(counts.map(({ domain, length }) => [domain, length]));
  const details = { topologyKey, maxSkew, pods };
  const amounts = counts.map(({ domain, length }) => `${length} in ${domain}`);
  const tally = observed('replay', `Matching pods: ${listed(amounts, 6)}.`);
  if (domains.size < minDomains) {
    return {
      summary: `Its spread over ${topologyKey} asks for ${minDomains} domains (minDomains) and finds ${domains.size}, so each may hold only ${plural(maxSkew, 'pod')}.`,
      details,
      evidence: [tally],
      fixes: [SOFTEN, fix('cluster', `Add a node in another ${noun}`)],
    };
  }
  const emptiest = counts.filter(({ length }) => length === least).map(({ domain }) => domain);
  const there = results.filter(({ info }) => emptiest.includes(labelOf(info.node.metadata.labels, topologyKey) ?? ''));
  const closed = there.flatMap(({ obstacles }) => obstacles.filter(({ kind }) => kind !== 'spread'));
  const why = listed([...new Set(closed.map(describeKind))], 2);
  const ignoresTaints =
    nodeTaintsPolicy !== 'Honor' && closed.some(({ kind }) => kind === 'taint' || kind === 'cordon');
  const names = listed(emptiest, 3, 'or');
  return {
    summary: `To keep its spread within maxSkew ${maxSkew} it must go to ${names}, which cannot take it${why ? `: ${why}` : ''}.`,
    details,
    culprits: there.map(({ info }) => refTo(info.node)),
    evidence: [
      tally,
      ...(ignoresTaints
        ? [observed('replay', `A tainted ${noun} still counts, unless nodeTaintsPolicy is Honor.`)]
        : []),
    ],
    fixes: [SOFTEN, fix('cluster', `Make room for it in ${names}`)],
  };
}

function explain({ pod, results, failure, obstacles, places, isOneNode }: FilterContext): FindingDraft {
  const [[skew], [unlabelled]] = [ofKind(obstacles, 'spread'), ofKind(obstacles, 'spread-label')];
  if (skew) return skewed(results, skew);
  const keys = unlabelled
    ? [unlabelled.constraint.topologyKey]
    : hardConstraints(pod).map(({ topologyKey }) => topologyKey);
  const key = listed(keys, 3, 'or') || 'its topology key';
  if (unlabelled ?? failure.reasons.every(({ kind }) => kind === 'spread-label')) {
    return {
      summary: `It is spread by the label ${key}, which ${places} ${isOneNode ? 'lacks' : 'lack'}.`,
      details: { topologyKey: keys[0] },
      fixes: [SOFTEN, fix('cluster', `Give the nodes the label ${key}`)],
    };
  }
  const rule =
    'It has to go where the fewest of its kind are, and a domain counts even if its nodes are full or tainted.';
  return {
    summary: `On ${places} it would skew its spread over ${key} too far.`,
    details: { topologyKey: keys[0] },
    evidence: [observed('replay', rule)],
    fixes: [SOFTEN, fix('cluster', 'Make room in the domain that has the fewest')],
  };
}

export default defineCause({
  code: 'scheduling/topology-spread',
  title: 'A topology spread constraint allows the pod only where it cannot go.',
  explain:
    'With `whenUnsatisfiable: DoNotSchedule`, no domain may get more than `maxSkew` matching pods above the emptiest one. A domain counts even if all its nodes are full, cordoned or tainted (unless `nodeTaintsPolicy` is `Honor`), so one dead zone stops all the others. A node without the topology label is never used.',
  details: {
    topologyKey: 'The node label that defines the domains.',
    maxSkew: 'The allowed difference.',
    pods: 'The number of matching pods in each domain.',
  },
  stage: 'scheduling',
  detect: (ctx) => detectFilterFailure(ctx, 'scheduling/topology-spread', explain),
});
