import { formatRequirement } from '../../kube/selectors';
import { claimNamesOf, claimsOf, classNameOf } from '../../scheduler/claims';
import { ofKind } from '../../scheduler/obstacle';
import { listed, refTo, type Detection, type PodContext } from '../authoring';
import { defineWall, detectFilterFailure, nodesOf, remark, type FindingDraft } from '../filter-failure';
import { legacyAdvise } from '../legacy/advice';
import type { SchedulingDiagnosis } from '../scheduling/assessment';
import { describeKind, nodeNames, podNames } from '../scheduling/describe';
import { conflictingPods } from '../scheduling/rivals';
import { obstaclesAt, type FilterFailure } from '../scheduling/walls';

const START_AFRESH = legacyAdvise(
  'namespace',
  'Give it a new claim, restored from a snapshot or a backup; deleting the old claim may delete its data',
);

function conflictAsSaid({ pod, ctx: { view, cli } }: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const claims = claimsOf(view.optional, pod);
  const volumes = claims.flatMap(({ claim }) => claim?.spec.volumeName ?? []);
  const whose =
    claims.length > 0
      ? `The volume of claim ${listed(
          claims.map(({ name }) => name),
          3,
          'or',
        )}`
      : 'One of its volumes';
  const steps =
    volumes.length > 0 ? [{ description: 'See where it is', command: cli.command('describe', 'pv', ...volumes) }] : [];
  return {
    summary: `${whose} is tied to a zone or node, and cannot be used from ${nodesOf(wall).places}.`,
    details: { volume: volumes.length === 1 ? volumes[0] : undefined },
    fixes: [START_AFRESH, legacyAdvise('cluster', 'Make a node available where the volume is', ...steps)],
  };
}

function tellConflict(assessment: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const conflicts = ofKind(obstaclesAt(wall), 'volume-affinity', 'volume-zone');
  const [first] = conflicts;
  if (!first) return conflictAsSaid(assessment, wall);
  const distinct = [...new Map(conflicts.map((one) => [one.volume, one])).values()];
  const { claim, volume, needs } = first;
  const { name } = volume.metadata;
  const near = assessment.verdicts.filter(
    ({ obstacles }) => ofKind(obstacles, 'volume-affinity', 'volume-zone').length === 0,
  );
  const why = listed([...new Set(near.flatMap(({ obstacles }) => obstacles.map(describeKind)))], 2);
  const told = { details: { claim, volume: name, needs }, culprits: distinct.map((one) => refTo(one.volume)) };
  if (distinct.length > 1 && near.length === 0) {
    const places = listed(
      distinct.map((one) => `${one.volume.metadata.name} (claim ${one.claim}) needs ${one.needs}`),
      3,
    );
    return { ...told, summary: `No node can reach all of its volumes: ${places}.`, fixes: [START_AFRESH] };
  }
  const rest =
    near.length > 0
      ? `which leaves only ${nodeNames(near)}${why ? `: ${why}` : ''}`
      : assessment.cluster.hasAllNodes
        ? 'and no node has that'
        : `which rules out ${nodesOf(wall).places}`;
  const isSelectedAway =
    near.length > 0 && near.every(({ obstacles }) => obstacles.some(({ kind }) => kind === 'node-affinity'));
  return {
    ...told,
    summary: `Its volume ${name} (claim ${claim}) needs a node with ${needs}, ${rest}.`,
    fixes: [
      ...(isSelectedAway
        ? [legacyAdvise('namespace', `Change its node selector or affinity to allow ${nodeNames(near)}`)]
        : near.length > 0
          ? []
          : [START_AFRESH]),
      legacyAdvise('cluster', `Add or bring back a node with ${needs}`),
    ],
  };
}

export const nodeConflict = defineWall(
  {
    code: 'volume/node-conflict',
    title: "The pod's volume is in a zone or on a node where the pod cannot run.",
    explain:
      "A bound volume's node affinity, or its zone label, ties every pod that mounts it to those nodes. The pod is stuck when they are gone, or are not the ones that it selects, or when two of its volumes are in different places. A storage class with `volumeBindingMode: WaitForFirstConsumer` makes new volumes where the pod can run.",
    details: { claim: 'The claim.', volume: 'Its PersistentVolume.', needs: 'The node labels that the volume needs.' },
  },
  tellConflict,
);

function tellLimit({ ctx: { cli } }: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const [seen] = ofKind(obstaclesAt(wall), 'volume-limit');
  const { places } = nodesOf(wall);
  const step = { description: 'See what is attached where', command: cli.command('get', 'volumeattachments') };
  return {
    summary: seen
      ? `Its volumes would take ${places} past the limit of ${seen.limit} attached ${seen.driver} volumes.`
      : `${places} cannot attach any more volumes.`,
    details: seen && { driver: seen.driver, limit: seen.limit, attached: seen.attached },
    fault: 'volume limit',
    fixes: [legacyAdvise('cluster', 'Add a node, or move pods with volumes off one', step)],
  };
}

export const volumeLimit = defineWall(
  {
    code: 'volume/limit',
    title: 'The nodes have as many volumes attached as their storage driver allows.',
    explain:
      'A CSI driver publishes, in each CSINode object, how many volumes that node can attach. Distinct volumes count, and in recent releases also those that are still attached although their pods are gone. The limit usually follows from the machine type.',
    details: { driver: 'The CSI driver.', limit: "The first such node's limit.", attached: 'How many that node has.' },
  },
  tellLimit,
);

function tellInUse(assessment: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const [seen] = ofKind(obstaclesAt(wall), 'exclusive-claim', 'disk-conflict');
  const rivals = conflictingPods(assessment, wall);
  const isDisk = (seen ?? wall.reasons[0])?.kind === 'disk-conflict';
  const claims = seen?.kind === 'exclusive-claim' ? [seen.claim] : claimNamesOf(assessment.pod);
  const what = isDisk
    ? 'A disk that it mounts directly'
    : `The ReadWriteOncePod claim ${listed(claims, 3, 'or')}`.trim();
  const holder = rivals.length > 0 ? podNames(rivals) : 'another pod';
  return {
    summary: `${what} is in use by ${holder}.`,
    culprits: rivals.map(refTo),
    evidence: [
      remark(
        isDisk
          ? 'Two pods on one node cannot both write such a disk.'
          : 'Only one pod in the whole cluster can use such a claim.',
      ),
    ],
    fixes: [legacyAdvise('namespace', `Stop ${holder}, or give this pod a ${isDisk ? 'disk' : 'claim'} of its own`)],
  };
}

/** A ReadWriteOncePod claim, or a directly mounted disk, that another pod holds: for `volume/in-use`. */
export function exclusiveClaimWall(ctx: PodContext): Detection | undefined {
  const detection = detectFilterFailure(ctx, 'volume/in-use', tellInUse);
  return detection && { ...detection, stage: 'scheduling' };
}

function tellDelayed({ pod, ctx: { view, cli } }: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const [seen] = ofKind(obstaclesAt(wall), 'no-volume', 'no-storage');
  const unbound = claimsOf(view.optional, pod).filter(({ claim }) => !claim?.spec.volumeName);
  const { name, claim, storageClass } = unbound.find((one) => one.name === seen?.claim) ?? unbound[0] ?? {};
  const className = claim && classNameOf(claim);
  const size = claim?.spec.resources?.requests?.storage;
  const isFull = (seen ?? wall.reasons[0])?.kind === 'no-storage';
  const isStatic = storageClass?.provisioner === 'kubernetes.io/no-provisioner';
  const lack = isFull
    ? 'there is too little storage'
    : isStatic
      ? 'no free volume fits it'
      : 'no volume is free or can be made';
  const zones = (storageClass?.allowedTopologies ?? [])
    .flatMap(({ matchLabelExpressions = [] }) => matchLabelExpressions)
    .map((expression) => formatRequirement({ ...expression, operator: 'In' }));
  const look = {
    description: 'See what there is',
    command: cli.command('get', ...(isFull ? ['csistoragecapacities', '-A'] : ['pv'])),
  };
  return {
    summary: `${name ? `Its claim ${name}` : 'One of its claims'} cannot be bound: on ${nodesOf(wall).places} ${lack}.`,
    details: { claim: name, storageClass: className },
    culprits: claim ? [refTo(claim)] : [],
    evidence: [
      ...(className
        ? [remark(`It asks class ${className} for ${size ?? 'a volume'}, on the node that the pod gets.`, 'claim')]
        : []),
      ...(isStatic ? [remark('That class makes no volumes: they are created by hand.', 'storageclass')] : []),
      ...(zones.length > 0 ? [remark(`That class makes volumes only where ${listed(zones)}.`, 'storageclass')] : []),
    ],
    fixes: [
      legacyAdvise('namespace', 'Use a smaller claim, or another StorageClass'),
      legacyAdvise(
        'cluster',
        isFull
          ? 'Add storage on a node that the pod can use'
          : 'Create a matching volume on a node that the pod can use',
        look,
      ),
    ],
  };
}

/** A claim that waits for its first consumer, and that no usable node has a volume for: for `volume/claim-unbound`. */
export function delayedClaimWall(ctx: PodContext): Detection | undefined {
  const detection = detectFilterFailure(ctx, 'volume/claim-unbound', tellDelayed);
  return detection && { ...detection, stage: 'scheduling' };
}
