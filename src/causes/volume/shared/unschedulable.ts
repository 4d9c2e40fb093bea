import { podNames } from '../../../evidence/obstacles';
import { detectFilterFailure, type FilterContext, type FindingDraft } from '../../shared/filter-failure';
import { formatRequirement } from '../../../kube';
import { claimNamesOf, claimsOf, classNameOf } from '../../../scheduler/claims';
import { ofKind } from '../../../scheduler/obstacle';
import { fix, getObjects, listed, observed, refTo } from '../../authoring';
import type { Action, Detection, PodContext } from '../../authoring';

function explainExclusive({ pod, failure, obstacles, holders }: FilterContext): FindingDraft {
  const [seen] = ofKind(obstacles, 'exclusive-claim', 'disk-conflict');
  const isDisk = (seen ?? failure.reasons[0])?.kind === 'disk-conflict';
  const claims = seen?.kind === 'exclusive-claim' ? [seen.claim] : claimNamesOf(pod);
  const what = isDisk
    ? 'A disk that it mounts directly'
    : `The ReadWriteOncePod claim ${listed(claims, 3, 'or')}`.trim();
  const rule = isDisk
    ? 'Two pods on one node cannot both write such a disk.'
    : 'Only one pod in the whole cluster can use such a claim.';
  const holder = holders.length > 0 ? podNames(holders) : 'another pod';
  return {
    summary: `${what} is in use by ${holder}.`,
    culprits: holders.map(refTo),
    evidence: [observed('replay', rule)],
    fixes: [fix('namespace', `Stop ${holder}, or give this pod a ${isDisk ? 'disk' : 'claim'} of its own`)],
  };
}

/** A ReadWriteOncePod claim, or a directly mounted disk, that another pod holds: for `volume/in-use`. */
export const detectExclusiveClaim = (ctx: PodContext): Detection | undefined =>
  detectFilterFailure(ctx, 'volume/in-use', explainExclusive);

function explainDelayed({ pod, ctx, failure, obstacles, places }: FilterContext): FindingDraft {
  const [seen] = ofKind(obstacles, 'no-volume', 'no-storage');
  const unbound = claimsOf(ctx.view.optional, pod).filter(({ claim }) => !claim?.spec.volumeName);
  const { name, claim, storageClass } = unbound.find((one) => one.name === seen?.claim) ?? unbound[0] ?? {};
  const className = claim && classNameOf(claim);
  const size = claim?.spec.resources?.requests?.storage;
  const isFull = (seen ?? failure.reasons[0])?.kind === 'no-storage';
  const isStatic = storageClass?.provisioner === 'kubernetes.io/no-provisioner';
  const lack = isFull
    ? 'there is too little storage'
    : isStatic
      ? 'no free volume fits it'
      : 'no volume is free or can be made';
  const zones = (storageClass?.allowedTopologies ?? [])
    .flatMap(({ matchLabelExpressions = [] }) => matchLabelExpressions)
    .map((expression) => formatRequirement({ ...expression, operator: 'In' }));
  const look = (resource: string, ...flags: string[]): Action =>
    getObjects('See what there is', { resource }, ...flags);
  return {
    summary: `${name ? `Its claim ${name}` : 'One of its claims'} cannot be bound: on ${places} ${lack}.`,
    details: { claim: name, storageClass: className },
    culprits: claim ? [refTo(claim)] : [],
    evidence: [
      ...(className
        ? [observed('claim', `It asks class ${className} for ${size ?? 'a volume'}, on the node that the pod gets.`)]
        : []),
      ...(isStatic ? [observed('storageclass', 'That class makes no volumes: they are created by hand.')] : []),
      ...(zones.length > 0 ? [observed('storageclass', `That class makes volumes only where ${listed(zones)}.`)] : []),
    ],
    fixes: [
      fix('namespace', 'Use a smaller claim, or another StorageClass'),
      isFull
        ? fix('cluster', 'Add storage on a node that the pod can use', look('csistoragecapacities', '-A'))
        : fix('cluster', 'Create a matching volume on a node that the pod can use', look('pv')),
    ],
  };
}

/** A claim that waits for its first consumer, and that no usable node has a volume for: for `volume/claim-unbound`. */
export const detectDelayedClaim = (ctx: PodContext): Detection | undefined =>
  detectFilterFailure(ctx, 'volume/claim-unbound', explainDelayed);
