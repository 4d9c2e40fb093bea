import { domainNoun, formatTerm, podNames } from '../../evidence/obstacles';
import { isSibling } from '../../facts/scheduling/rollout';
import { detectFilterFailure, type FilterContext, type FindingDraft } from '../../fixes/filter-failure';
import { isTerminating } from '../../kube';
import { antiAffinityTerms } from '../../scheduler/filters/inter-pod-affinity';
import { ofKind } from '../../scheduler/obstacle';
import { defineCause, fix, observed, refTo } from '../authoring';

function explain({ ctx, pod, failure, obstacles, places, ...filter }: FilterContext): FindingDraft {
  const seen = ofKind(obstacles, 'pod-anti-affinity', 'existing-anti-affinity');
  const holders = filter.holders.toSorted((a, b) => Number(isTerminating(b)) - Number(isTerminating(a)));
  const terms = antiAffinityTerms(pod);
  const isOwnRule = [...seen, ...failure.reasons].some(({ kind }) => kind === 'pod-anti-affinity');
  const term = (ofKind(seen, 'pod-anti-affinity')[0] ?? seen[0])?.term ?? (isOwnRule ? terms[0] : undefined);
  const noun = domainNoun(term?.topologyKey ?? 'kubernetes.io/hostname');
  const selector = term ? formatTerm(term) : '';
  const isVague = seen.length === 0 && failure.reasons.every(({ variant }) => variant === 'either');
  const rule =
    term && terms.length === 1
      ? `It may not share a ${noun} with pods labelled ${selector}, which`
      : `Its pod ${isVague ? 'affinity or ' : ''}anti-affinity`;
  const areOwn = holders.length > 0 && holders.every((other) => isSibling(ctx, other));
  const isMutual = areOwn || seen.some(({ kind }) => kind === 'existing-anti-affinity');
  const sides = isMutual ? " on both sides: the running pods' rule holds until they are replaced" : '';
  const relax = isOwnRule
    ? `Make the anti-affinity a preference${sides}`
    : 'Change the label that the rule selects, or ask its owner to relax it';
  const such = podNames(holders, 4);
  const theirs = holders.length > 0 ? `The anti-affinity of ${podNames(holders)}` : "Another pod's anti-affinity";
  return {
    summary: isOwnRule ? `${rule} rules out ${places}.` : `${theirs} keeps it off ${places}.`,
    details: { topologyKey: term?.topologyKey, selector: term && selector },
    culprits: holders.map(refTo),
    evidence: [
      ...(isOwnRule && seen.length === 0 && such ? [observed('replay', `Such pods: ${such}.`)] : []),
      ...(!isOwnRule && term
        ? [observed('replay', `That rule forbids pods labelled ${selector} in the same ${noun}.`)]
        : []),
    ],
    fixes: [
      ...(areOwn ? [fix('namespace', `Run no more than one replica to a ${noun}`)] : []),
      fix('namespace', relax),
      fix('cluster', noun === 'node' ? 'Add a node' : `Add a node in another ${noun}`),
    ],
  };
}

export default defineCause({
  code: 'scheduling/pod-anti-affinity',
  title: 'Required anti-affinity keeps the pod away from every node that it could use.',
  explain:
    "It works in both directions: the pod's own rules keep it from other pods, and the rules of pods that are already running keep it from them. Terminating pods count until they are gone. The usual case is more replicas than nodes or zones.",
  details: {
    topologyKey: 'The node label that defines "together".',
    selector: 'The labels of the pods that the rule is about.',
  },
  stage: 'scheduling',
  detect: (ctx) => detectFilterFailure(ctx, 'scheduling/pod-anti-affinity', explain),
});
