import {
  formatQuantity,
  formatRequirement,
  formatSelector,
  formatTaint,
  isBytes,
  isTerminating,
  labelOf,
  MEBIBYTE,
} from '../kube';
import type { AffinityTerm, Node, Pod, Quantity, Requirement } from '../kube';
import { qualifiedName, refTo } from '../model/refs';
import type { Label } from '../scheduler/edits';
import { obstaclesAt, type FilterFailure } from '../scheduler/failures';
import { hostPortsOf } from '../scheduler/filters/node-ports';
import { freeOf, holdersOf, ofKind, unmetOf, type HostPort, type Obstacle } from '../scheduler/obstacle';
import { namesOf, type NodeResult } from '../scheduler/replay';
import { listed, plural } from '../text/prose';

export const podNames = (pods: readonly Pod[], most = 2): string => listed(pods.map(refTo).map(qualifiedName), most);

export const nodeNames = (results: readonly NodeResult[], most = 3): string => listed(namesOf(results), most);

/** An empty value is easily missed at the end of a sentence. */
export const formatLabel = ({ key, value }: Label): string => `${key}=${value || '""'}`;

export const formatDemand = (requirement: Requirement): string => formatRequirement(requirement).replace(/=$/, '=""');

export const formatPort = ({ port, protocol, ip }: HostPort): string =>
  `${ip === '0.0.0.0' ? '' : `${ip}:`}${port}${protocol === 'TCP' ? '' : `/${protocol}`}`;

export const formatTerm = ({ labelSelector }: AffinityTerm): string =>
  labelSelector ? formatSelector(labelSelector) || 'any labels' : 'no selector';

/** What a topology key divides the cluster into. */
export const domainNoun = (key: string): string =>
  key === 'kubernetes.io/hostname' ? 'node' : (/\.kubernetes\.io\/(zone|region)$/.exec(key)?.[1] ?? key);

/** Nodes count memory in odd kibibytes, which nobody can compare by eye. Needs are rounded up, and room down. */
export function formatRounded(quantity: Quantity, resource: string, rounding: 'up' | 'down' = 'down'): string {
  const exact = formatQuantity(quantity, resource);
  if (!isBytes(resource) || quantity < MEBIBYTE || /^\d+[MGTPE]/.test(exact)) return exact;
  return formatQuantity((quantity / MEBIBYTE + BigInt(rounding === 'up')) * MEBIBYTE, resource);
}

/** Pods that repel each other are named once. */
export function distinctObstacles({ obstacles }: NodeResult): Obstacle[] {
  const avoided = new Set(ofKind(obstacles, 'pod-anti-affinity').flatMap(holdersOf));
  return obstacles.filter(
    (one) => one.kind !== 'existing-anti-affinity' || !one.holders.every((pod) => avoided.has(pod)),
  );
}

function holding(pods: readonly Pod[]): string {
  const names = pods.map((pod) => `${qualifiedName(refTo(pod))}${isTerminating(pod) ? ' (terminating)' : ''}`);
  return listed([...new Set(names)], 2);
}

function shortage(obstacle: Obstacle<'resources'>): string {
  const { resource, requested, allocatable, exact } = obstacle;
  const amount = (quantity: Quantity): string => formatRounded(quantity, resource);
  if (resource === 'pods') return `has no free pod slot (of ${amount(allocatable)})`;
  if (allocatable === 0n) return `offers no ${resource}`;
  const free = exact
    ? `${amount(freeOf(obstacle))} free of`
    : requested > allocatable
      ? 'has only'
      : `at most ${amount(freeOf(obstacle))} free of`;
  return `${resource}: ${free} ${amount(allocatable)}, needs ${formatRounded(requested, resource, 'up')}`;
}

/** An obstacle in words that hold for every node that has one like it. */
export function describeKind(obstacle: Obstacle): string {
  switch (obstacle.kind) {
    case 'claim-missing':
      return `claim ${obstacle.claim} is missing or being deleted`;
    case 'claim-unbound':
      return `claim ${obstacle.claim} is not bound to a volume`;
    case 'cordon':
      return 'cordoned';
    case 'node-name':
      return 'is not the node that the pod names';
    case 'taint':
      return `untolerated taint ${formatTaint(obstacle.taint)}`;
    case 'node-affinity':
      return `does not match ${unmetOf(obstacle).map(formatDemand).join(', ') || 'its node affinity, whose terms are empty'}`;
    case 'host-port':
      return `host port ${formatPort(obstacle.port)} is taken`;
    case 'resources':
      if (obstacle.resource === 'pods') return 'has no free pod slot';
      return obstacle.allocatable === 0n ? shortage(obstacle) : `too little ${obstacle.resource} free`;
    case 'disk-conflict':
      return `the disk of volume ${obstacle.volume} is in use`;
    case 'exclusive-claim':
      return `ReadWriteOncePod claim ${obstacle.claim} is in use`;
    case 'volume-limit':
      return `cannot attach more ${obstacle.driver} volumes`;
    case 'volume-affinity':
    case 'volume-zone':
      return `volume ${obstacle.volume.metadata.name} needs ${obstacle.needs}`;
    case 'no-volume':
      return `no volume for claim ${obstacle.claim} is free or can be made here`;
    case 'no-storage':
      return `too little storage for claim ${obstacle.claim}`;
    case 'spread-label':
      return `lacks the label ${obstacle.constraint.topologyKey}, by which the pod is spread`;
    case 'spread':
      return `would skew the spread over ${obstacle.constraint.topologyKey}`;
    case 'pod-affinity':
      if (obstacle.lacksLabel) return `lacks the label ${obstacle.term.topologyKey}, which the pod's affinity needs`;
      return `no pod with ${formatTerm(obstacle.term)} in the same ${domainNoun(obstacle.term.topologyKey)}`;
    case 'pod-anti-affinity':
      return `the pod avoids the ${domainNoun(obstacle.term.topologyKey)} of a pod with ${formatTerm(obstacle.term)}`;
    case 'existing-anti-affinity':
      return `another pod's anti-affinity keeps it out of the ${domainNoun(obstacle.term.topologyKey)}`;
    case 'devices':
      if (obstacle.absent) return `${obstacle.absent.kind} ${obstacle.absent.name} does not exist`;
      return `the devices of claim ${obstacle.claim} are on another node`;
  }
}

/** An obstacle with one node's own numbers and culprits. */
export function describeObstacle(obstacle: Obstacle, { metadata }: Node): string {
  switch (obstacle.kind) {
    case 'resources':
      return shortage(obstacle);
    case 'node-affinity': {
      const has = unmetOf(obstacle).flatMap(({ key }) => {
        const value = labelOf(metadata.labels, key);
        return value === undefined ? [] : formatLabel({ key, value });
      });
      return `${describeKind(obstacle)}${has.length > 0 ? ` (has ${[...new Set(has)].join(', ')})` : ''}`;
    }
    case 'host-port':
    case 'disk-conflict':
    case 'exclusive-claim':
      return `${describeKind(obstacle)} by ${holding(obstacle.holders)}`;
    case 'volume-limit':
      return `${obstacle.attached} of ${obstacle.limit} ${obstacle.driver} volumes attached, needs ${obstacle.needed} more`;
    case 'spread': {
      const { constraint, domain, domains, skew } = obstacle;
      const count = plural(domains.get(domain)?.length ?? 0, 'matching pod');
      return `${domain} has ${count}; the skew would be ${skew}, and maxSkew is ${constraint.maxSkew ?? 1}`;
    }
    case 'pod-anti-affinity':
      return `the pod avoids the ${domainNoun(obstacle.term.topologyKey)} of ${holding(obstacle.holders)}`;
    case 'existing-anti-affinity':
      return `the anti-affinity of ${holding(obstacle.holders)} keeps it out of the ${domainNoun(obstacle.term.topologyKey)}`;
    default:
      return describeKind(obstacle);
  }
}

/** The host ports that are in the way, or else all that the pod asks for. */
export function portsAt(pod: Pod, failure: FilterFailure): string[] {
  const taken = ofKind(obstaclesAt(failure), 'host-port').map(({ port }) => port);
  return [...new Set((taken.length > 0 ? taken : hostPortsOf(pod)).map(formatPort))];
}
