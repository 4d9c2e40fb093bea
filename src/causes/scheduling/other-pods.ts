import { isTerminating } from '../../kube/status';
import { affinityTerms, antiAffinityTerms, matcherOf } from '../../scheduler/filters/inter-pod-affinity';
import { hostPortsOf } from '../../scheduler/filters/node-ports';
import { EITHER_AFFINITY } from '../../scheduler/message';
import { ofKind } from '../../scheduler/obstacle';
import { podsIn } from '../../scheduler/read-cluster';
import { listed, refTo } from '../authoring';
import { defineWall, nodesOf, remark, type FindingDraft } from '../filter-failure';
import { legacyAdvise } from '../legacy/advice';
import type { SchedulingDiagnosis } from './assessment';
import { domainNoun, formatPort, formatTerm, podNames } from './describe';
import { conflictingPods } from './rivals';
import { isSibling } from './rollout';
import { obstaclesAt, type FilterFailure } from './walls';

/** The host ports that are in the way, or else all that the pod asks for. */
export function portsAt({ pod }: SchedulingDiagnosis, wall: FilterFailure): string[] {
  const taken = ofKind(obstaclesAt(wall), 'host-port').map(({ port }) => port);
  return [...new Set((taken.length > 0 ? taken : hostPortsOf(pod)).map(formatPort))];
}

function tellHostPort(assessment: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const ports = portsAt(assessment, wall);
  const rivals = conflictingPods(assessment, wall);
  const areOwn = rivals.length > 0 && rivals.every((other) => isSibling(assessment, other));
  const which =
    ports.length > 0
      ? `Host port ${listed(ports, 3, wall.verdicts.length > 0 ? 'and' : 'or')}`
      : 'A host port that it needs';
  const { hostNetwork } = assessment.pod.spec;
  return {
    summary: `${which} is taken on ${nodesOf(wall).places}${rivals.length > 0 ? `, by ${podNames(rivals)}` : ''}.`,
    details: { ports },
    culprits: rivals.map(refTo),
    evidence: [
      ...(hostNetwork ? [remark('With hostNetwork, every containerPort is a host port.', 'pod')] : []),
      ...(areOwn ? [remark('Those are its own replicas: a host port allows one to a node.')] : []),
    ],
    fixes: [
      legacyAdvise(
        'namespace',
        areOwn
          ? 'Run no more replicas than there are nodes'
          : 'Use another port, or a Service in place of the host port',
      ),
      legacyAdvise('cluster', areOwn ? 'Add a node' : 'Move the pod that holds the port, or add a node'),
    ],
  };
}

export const hostPort = defineWall(
  {
    code: 'scheduling/host-port',
    title: 'A host port that the pod needs is taken on every node that it could use.',
    explain:
      'Two pods cannot have the same host port and protocol on one node, unless both bind different addresses. With `hostNetwork`, each `containerPort` is a host port. A terminating pod holds its ports until it is gone.',
    details: { ports: 'The ports that are taken; all of its host ports where that is unknown.' },
  },
  tellHostPort,
);

function tellAntiAffinity(assessment: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const seen = ofKind(obstaclesAt(wall), 'pod-anti-affinity', 'existing-anti-affinity');
  const rivals = conflictingPods(assessment, wall).sort((a, b) => Number(isTerminating(b)) - Number(isTerminating(a)));
  const isOwnRule = [...seen, ...wall.reasons].some(({ kind }) => kind === 'pod-anti-affinity');
  const term =
    (ofKind(seen, 'pod-anti-affinity')[0] ?? seen[0])?.term ??
    (isOwnRule ? antiAffinityTerms(assessment.pod)[0] : undefined);
  const noun = domainNoun(term?.topologyKey ?? 'kubernetes.io/hostname');
  const { places } = nodesOf(wall);
  const isVague = seen.length === 0 && wall.reasons.every(({ text }) => EITHER_AFFINITY.test(text));
  const isOneRule = antiAffinityTerms(assessment.pod).length === 1;
  const rule =
    term && isOneRule
      ? `It may not share a ${noun} with pods labelled ${formatTerm(term)}, which`
      : `Its pod ${isVague ? 'affinity or ' : ''}anti-affinity`;
  const areOwn = rivals.length > 0 && rivals.every((other) => isSibling(assessment, other));
  const isMutual = areOwn || seen.some(({ kind }) => kind === 'existing-anti-affinity');
  const relax = `Make the anti-affinity a preference${isMutual ? " on both sides: the running pods' rule holds until they are replaced" : ''}`;
  const theirs = rivals.length > 0 ? `The anti-affinity of ${podNames(rivals)}` : "Another pod's anti-affinity";
  return {
    summary: isOwnRule ? `${rule} rules out ${places}.` : `${theirs} keeps it off ${places}.`,
    details: { topologyKey: term?.topologyKey, selector: term && formatTerm(term) },
    culprits: rivals.map(refTo),
    evidence: [
      ...(isOwnRule && seen.length === 0 && rivals.length > 0 ? [remark(`Such pods: ${podNames(rivals, 4)}.`)] : []),
      ...(!isOwnRule && term
        ? [remark(`That rule forbids pods labelled ${formatTerm(term)} in the same ${noun}.`)]
        : []),
    ],
    fixes: [
      ...(areOwn ? [legacyAdvise('namespace', `Run no more than one replica to a ${noun}`)] : []),
      legacyAdvise(
        'namespace',
        isOwnRule ? relax : 'Change the label that the rule selects, or ask its owner to relax it',
      ),
      legacyAdvise('cluster', noun === 'node' ? 'Add a node' : `Add a node in another ${noun}`),
    ],
  };
}

const TERM_DETAILS = {
  topologyKey: 'The node label that defines "together".',
  selector: 'The labels of the pods that the rule is about.',
};

export const podAntiAffinity = defineWall(
  {
    code: 'scheduling/pod-anti-affinity',
    title: 'Required anti-affinity keeps the pod away from every node that it could use.',
    explain:
      "It works in both directions: the pod's own rules keep it from other pods, and the rules of pods that are already running keep it from them. Terminating pods count until they are gone. The usual case is more replicas than nodes or zones.",
    details: TERM_DETAILS,
  },
  tellAntiAffinity,
);

function tellAffinity(assessment: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const {
    pod,
    ctx: { view, cli },
  } = assessment;
  const [seen] = ofKind(obstaclesAt(wall), 'pod-affinity').sort((a, b) => Number(a.lacksLabel) - Number(b.lacksLabel));
  const terms = affinityTerms(pod);
  const term = seen?.term ?? terms[0];
  const start = legacyAdvise('namespace', 'Start the pod that it wants to be near, or correct the rule');
  if (!term) return { summary: `Its pod affinity rules out ${nodesOf(wall).places}.`, fixes: [start] };
  const noun = domainNoun(term.topologyKey);
  const partners = seen?.partners ?? [];
  const matches = matcherOf(view.optional, term, pod);
  const waiting = podsIn(view.optional, pod.metadata.namespace).items.filter(
    (other) => !other.spec.nodeName && other.metadata.name !== pod.metadata.name && matches(other),
  );
  const where = listed([...new Set(partners.map(({ spec }) => spec.nodeName ?? ''))], 3);
  const scope = term.namespaceSelector
    ? 'the namespaces that it selects'
    : listed(term.namespaces?.length ? term.namespaces : [pod.metadata.namespace ?? '']);
  const state = seen?.lacksLabel
    ? `no node that it could use has the label ${term.topologyKey}`
    : partners.length > 0
      ? `those run only on ${where}, where it cannot follow`
      : seen
        ? `none is scheduled in ${scope}`
        : `that rules out ${nodesOf(wall).places}`;
  const next = waiting.slice(0, 1).map(({ metadata }) => ({
    description: 'Ask about it',
    command: cli.plugin('why-pending', metadata.name, '-n', metadata.namespace ?? ''),
  }));
  return {
    summary: `It must share a ${noun} with a pod labelled ${(terms.length > 1 ? terms : [term]).map(formatTerm).join(' and ')}, and ${state}.`,
    details: { topologyKey: term.topologyKey, selector: formatTerm(term) },
    culprits: [...partners, ...waiting].map(refTo),
    evidence: waiting.length > 0 ? [remark(`${podNames(waiting)} would do, but has no node yet either.`)] : [],
    // The rule is more often right than not, so relaxing it does not lead.
    leadingFixes: [
      next.length > 0 ? legacyAdvise('namespace', `Get ${podNames(waiting, 1)} scheduled first`, ...next) : start,
    ],
    fixes: [],
  };
}

export const podAffinity = defineWall(
  {
    code: 'scheduling/pod-affinity',
    title: 'The pod must run near a pod that is not there, or that is where it cannot follow.',
    explain:
      "A required pod affinity needs a scheduled pod that matches all of its terms, in the same node, zone or other domain. By default only the pod's own namespace is searched. A pod that matches its own terms may be the first of its kind anywhere.",
    details: TERM_DETAILS,
  },
  tellAffinity,
);
