import { formatRequirement } from '../../../kube';
import { claimsOf, classNameOf, NO_PROVISIONER, ofKind } from '../../../scheduler';
import { fix, getObjects, listed, observedIf, refTo, type Detection, type PodContext } from '../../authoring';
import { detectFilterFailure, type FilterContext, type FilterDraft } from '../../shared/filter-failure';

const LIST_CAPACITIES = getObjects('See what there is', { resource: 'csistoragecapacities' }, '-A');
const LIST_VOLUMES = getObjects('See what there is', { resource: 'pv' });

function explainDelayed({ pod, ctx, failure, obstacles, nodesPhrase }: FilterContext): FilterDraft {
  const [seen] = ofKind(obstacles, 'no-volume', 'no-storage');
  const unbound = claimsOf(ctx.view.optional, pod).filter(({ claim }) => !claim?.spec.volumeName);
  const { name, claim, storageClass } = unbound.find((one) => one.name === seen?.claim) ?? unbound[0] ?? {};
  const className = claim && classNameOf(claim);
  const size = claim?.spec.resources?.requests?.storage;
  const isFull = (seen ?? failure.unconfirmedReasons[0])?.kind === 'no-storage';
  const isStatic = storageClass?.provisioner === NO_PROVISIONER;
  const noVolume = isStatic ? 'no free volume fits it' : 'no volume is free or can be made';
  const lack = isFull ? 'there is too little storage' : noVolume;
  const zones = (storageClass?.allowedTopologies ?? [])
    .flatMap(({ matchLabelExpressions = [] }) => matchLabelExpressions)
    .map((expression) => formatRequirement({ ...expression, operator: 'In' }));
  const provide = isFull
    ? fix('cluster', 'Add storage on a node that the pod can use', LIST_CAPACITIES)
    : fix('cluster', 'Create a matching volume on a node that the pod can use', LIST_VOLUMES);
  const request = `It asks class ${className ?? ''} for ${size ?? 'a volume'}, on the node that the pod gets.`;
  return {
    summary: `${name ? `Its claim ${name}` : 'One of its claims'} cannot be bound: on ${nodesPhrase} ${lack}.`,
    details: { claim: name, storageClass: className },
    culprits: claim ? [refTo(claim)] : [],
    evidence: [
      ...observedIf(className, 'claim', request),
      ...observedIf(isStatic, 'storageclass', 'That class makes no volumes: they are created by hand.'),
      ...observedIf(zones.length > 0, 'storageclass', `That class makes volumes only where ${listed(zones)}.`),
    ],
    fixes: [fix('namespace', 'Use a smaller claim, or another StorageClass'), provide],
  };
}

/** A claim that waits for its first consumer, and that no usable node has a volume for. */
export const detectDelayedClaim = (ctx: PodContext): Detection | undefined =>
  detectFilterFailure(ctx, 'volume/claim-unbound', explainDelayed);
