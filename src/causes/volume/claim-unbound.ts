import type { Claim, StorageClass } from '../../kube/objects/storage';
import { captured } from '../../messages/match';
import { classNameOf } from '../../scheduler/claims';
import {
  defineCause,
  formatDuration,
  listed,
  nearNames,
  observed,
  quoteEvent,
  refTo,
  type Detection,
  type PodContext,
} from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyChangePod } from '../legacy/change-pod';
import { detectDelayedClaim } from './shared/unschedulable';
import { useClass } from './change-class';
import { claimStage, complaintAbout, isPlanned, usesOf, type Use } from './claims';
import { freeReleased, mismatches, nearVolumes } from './static-volumes';

/** Its summary is the end of the sentence "Its claim is not bound: …". */
type Reason = Pick<Detection, 'summary' | 'evidence' | 'fixes' | 'transient' | 'confidence' | 'culprits' | 'fault'>;

const UNBOUND =
  /unbound (immediate )?PersistentVolumeClaims|(PersistentVolumeClaim|PVC) is not bound|non-bound phase|non-existent persistentvolume|binding volumes/;
const SELECTED_NODE = 'volume.kubernetes.io/selected-node';

const isDefault = ({ metadata }: StorageClass): boolean =>
  Object.entries(metadata.annotations ?? {}).some(
    ([key, value]) => key.endsWith('/is-default-class') && value === 'true',
  );

/** With no class to provision from, only a volume that exists can serve it. */
function withoutProvisioner(ctx: PodContext, claim: Claim, why: Reason): Reason | undefined {
  const { items, complete } = ctx.view.list('PersistentVolume');
  if (items.some((volume) => mismatches(claim, volume).length === 0)) return undefined;
  const isNews =
    complete ||
    (!isPlanned(claim) &&
      ctx.view.eventsOf(claim).items.some(({ reason }) => /^(ProvisioningFailed|FailedBinding)$/.test(reason)));
  const size = claim.spec.resources?.requests?.storage ?? 'its size';
  return {
    ...why,
    confidence: isNews ? why.confidence : 'likely',
    transient: !isNews,
    evidence: [...why.evidence, ...nearVolumes(claim, items)],
    fixes: [
      ...why.fixes,
      ...freeReleased(ctx, claim, items),
      legacyAdvise('cluster', `Create a PersistentVolume of ${size} that matches the claim`),
    ],
  };
}

function withoutClass(ctx: PodContext, use: Use, claim: Claim): Reason | undefined {
  const name = classNameOf(claim);
  const classes = ctx.view.list('StorageClass').items;
  const names = classes.map(({ metadata }) => metadata.name);
  const preferred = [
    ...nearNames(name, names, 1),
    ...classes.filter(isDefault).map(({ metadata }) => metadata.name),
    ...(names.length === 1 ? names : []),
  ];
  const evidence = names.length > 0 ? [observed('storageclasses', `The cluster's classes are ${listed(names)}.`)] : [];
  const fixes = preferred.slice(0, 1).map((other) => useClass(ctx, use, claim, other));
  if (name) {
    const culprits = [{ kind: 'StorageClass', name }];
    return withoutProvisioner(ctx, claim, {
      summary: `its StorageClass ${name} does not exist`,
      culprits,
      evidence,
      fixes,
    });
  }
  const summary =
    claim.spec.storageClassName === ''
      ? 'its storageClassName is empty, which asks for an existing volume, and none fits'
      : `it names no StorageClass, and the cluster ${classes.some(isDefault) ? 'had no default when it was made' : 'has no default'}`;
  return withoutProvisioner(ctx, claim, { summary, evidence, fixes });
}

function ofNamedVolume(ctx: PodContext, claim: Claim, name: string): Reason | undefined {
  const { state, value: volume } = ctx.view.get('PersistentVolume', name);
  const culprits = [{ kind: 'PersistentVolume', name }];
  if (state === 'absent' || claim.status.phase === 'Lost') {
    const fixes = [
      legacyAdvise(
        'cluster',
        `Create the PersistentVolume ${name}, or replace the claim with one that names no volume`,
      ),
    ];
    return {
      summary: `its volume ${name} ${volume ? 'belongs to another claim' : 'does not exist'}`,
      culprits,
      evidence: [],
      fixes,
    };
  }
  const reasons = volume ? mismatches(claim, volume) : [];
  if (!volume || reasons.length === 0) return undefined;
  const fixes = [
    ...freeReleased(ctx, claim, [volume]),
    legacyAdvise('namespace', 'Replace the claim with one that matches the volume'),
  ];
  return {
    summary: `the volume ${name} that it names does not fit`,
    culprits,
    evidence: nearVolumes(claim, [volume]),
    fixes,
  };
}

/** Every CSI driver in common use has a CSIDriver object. Names with a slash are not CSI drivers. */
function ofProvisioner(ctx: PodContext, claim: Claim, provisioner: string | undefined): Reason | undefined {
  const { view, cli, stuckAfter } = ctx;
  const events = isPlanned(claim) ? [] : view.eventsOf(claim).items;
  const failure = events.findLast(({ reason }) => /^(ProvisioningFailed|FailedBinding|VolumeMismatch)$/.test(reason));
  const waiting = events.findLast(({ reason }) => /^(ExternalProvisioning|Provisioning)$/.test(reason));
  const name =
    provisioner ??
    claim.metadata.annotations?.['volume.kubernetes.io/storage-provisioner'] ??
    captured(/provisioner ["']([^"']+)["']/, waiting?.message ?? '');
  const who = name ? `the provisioner ${name}` : 'its provisioner';
  const look = { description: "Read the claim's events", command: cli.on('describe', claim) };
  if (failure) {
    const summary =
      failure.reason === 'ProvisioningFailed' && name
        ? `${who} fails to create its volume`
        : 'no volume can be found or made for it';
    return {
      summary,
      evidence: [quoteEvent(failure)],
      fixes: [
        legacyAdvise('namespace', 'Correct what the message names, if it is in the claim', look),
        legacyAdvise('cluster', `Read the logs of ${who}`),
      ],
    };
  }
  if (isPlanned(claim)) return undefined;
  const hasAnswered = events.some(({ reason }) => reason === 'Provisioning');
  const isAbsent =
    !hasAnswered &&
    name !== undefined &&
    !name.includes('/') &&
    view.optional.get('CSIDriver', name).state === 'absent';
  const age = view.age(claim.metadata.creationTimestamp);
  const isOld = (age ?? 0) >= stuckAfter && !claim.metadata.annotations?.[SELECTED_NODE];
  return {
    summary: isAbsent ? `${who} has not answered, and seems not to be installed` : `${who} has not made its volume yet`,
    confidence: isAbsent ? 'likely' : 'confirmed',
    transient: !isAbsent && !isOld,
    fault: name && `provisioner ${name}`,
    evidence: [
      ...(waiting ? [quoteEvent(waiting)] : []),
      ...(isAbsent ? [observed('csidrivers', `The cluster has no CSIDriver ${name}.`)] : []),
      ...(isOld ? [observed('claim', `It has waited for ${formatDuration(age ?? 0)}.`)] : []),
    ],
    fixes: [
      legacyAdvise('namespace', 'Use another StorageClass, in a new claim'),
      legacyAdvise('cluster', `Install ${who}, or find out why its controller pod does not answer`),
    ],
  };
}

function bypassesScheduler(ctx: PodContext): Reason {
  return {
    summary: 'its class waits for the scheduler to choose a node, and spec.nodeName bypasses the scheduler',
    evidence: [],
    fixes: [
      legacyChangePod(ctx, 'Choose the node with a nodeSelector', {
        spec: { nodeName: null, nodeSelector: { 'kubernetes.io/hostname': ctx.pod.spec.nodeName } },
      }),
    ],
  };
}

function reasonFor(ctx: PodContext, use: Use, claim: Claim): Reason | undefined {
  const { view, pod } = ctx;
  if (claim.status.phase === 'Bound' || claim.metadata.deletionTimestamp) return undefined;
  if (claim.spec.volumeName) return ofNamedVolume(ctx, claim, claim.spec.volumeName);
  const classes = view.list('StorageClass');
  const getsDefault = isPlanned(claim) && claim.spec.storageClassName === undefined && !classNameOf(claim);
  const storageClass = classes.items.find((one) =>
    getsDefault ? isDefault(one) : one.metadata.name === classNameOf(claim),
  );
  if (!storageClass && classes.complete) return withoutClass(ctx, use, claim);
  const isSelected = claim.metadata.annotations?.[SELECTED_NODE] !== undefined;
  const waitsForPod = storageClass
    ? storageClass.volumeBindingMode === 'WaitForFirstConsumer'
    : view.eventsOf(claim).items.some(({ reason }) => /^WaitFor(FirstConsumer|PodScheduled)$/.test(reason)) ||
      !complaintAbout(ctx, UNBOUND);
  if (waitsForPod && !isSelected) return storageClass && pod.spec.nodeName ? bypassesScheduler(ctx) : undefined;
  if (storageClass?.provisioner !== 'kubernetes.io/no-provisioner')
    return ofProvisioner(ctx, claim, storageClass?.provisioner);
  return withoutProvisioner(ctx, claim, {
    summary: `its class ${storageClass.metadata.name} makes no volumes, and no existing one fits`,
    evidence: [],
    fixes: [],
  });
}

export const claimUnbound = defineCause({
  code: 'volume/claim-unbound',
  title: "The pod's PersistentVolumeClaim has no volume.",
  explain:
    "The scheduler waits until every claim is bound, and does not say why one is not. The claim's StorageClass is " +
    'mistyped or missing, there is no default class, no existing volume matches, or the provisioner fails or never ' +
    'answers. A claim of a WaitForFirstConsumer class is Pending until its pod has a node, which is no fault. A ' +
    'provisioner that is at work is a note until --stuck-after has passed.',
  details: { claim: "The claim's name.", storageClass: 'The class that it asks for.' },
  stage: 'volumes',
  detect(subject) {
    const uses = usesOf(subject);
    const said = complaintAbout(subject, UNBOUND);
    const place = { stage: claimStage(subject), rank: -1 };
    const seen = uses.flatMap((use): Detection[] => {
      const claim = use.found.state === 'absent' ? use.template : use.found.value;
      const reason = claim && reasonFor(subject, use, claim);
      if (!reason || (reason.transient && !subject.exists)) return [];
      const evidence = [
        ...reason.evidence,
        said ?? observed('claim', `The claim is ${claim.status.phase ?? 'yet to be created'}.`),
      ];
      const summary = `Its claim ${use.name} ${isPlanned(claim) ? 'will not be' : 'is not'} bound: ${reason.summary}.`;
      const details = { claim: use.name, storageClass: classNameOf(claim) || undefined };
      return [
        { ...reason, ...place, summary, details, culprits: [refTo(claim), ...(reason.culprits ?? [])], evidence },
      ];
    });
    const delayed = seen.length === 0 ? detectDelayedClaim(subject) : undefined;
    if (delayed) return delayed;
    const unseen = uses.filter(({ found }) => found.state === 'unknown').map(({ name }) => name);
    if (seen.length > 0 || !said || (uses.length > 0 && unseen.length === 0)) return seen;
    const look = subject.cli.command(
      'describe',
      'persistentvolumeclaims',
      ...unseen,
      '-n',
      subject.pod.metadata.namespace ?? 'default',
    );
    return {
      ...place,
      summary: `${unseen.length > 0 ? `Its claim ${listed(unseen, 5, 'or')}` : 'One of its claims'} is not bound to a volume.`,
      transient: true,
      evidence: [said],
      fixes: [
        legacyAdvise('namespace', "See why in the claim's events", { description: 'Describe it', command: look }),
      ],
    };
  },
});
