import { scheduleOnto } from '../../fixes/move-pod';
import { formatDuration, type Claim, type Event, type StorageClass } from '../../kube';
import { captured } from '../../messages/match';
import { classNameOf, NO_PROVISIONER } from '../../scheduler';
import {
  defineCause,
  describeObjects,
  fix,
  listed,
  manual,
  nearNames,
  observed,
  observedIf,
  quoteError,
  quoteEvent,
  refTo,
} from '../authoring';
import type { Detection, FixPlan, PodContext } from '../authoring';
import { claimError, claimStage, claimUsesOf, isPlanned, type ClaimUse } from './shared/claims';
import { detectDelayedClaim } from './shared/delayed-claim';
import { freeReleased, mismatches, nearVolumes } from './shared/static-volumes';

/** Why a claim is not bound. Its summary is the end of the sentence "Its claim is not bound: …". */
type WhyUnbound = Pick<Detection, 'summary'> & Partial<Detection>;

const BETA_CLASS = 'volume.beta.kubernetes.io/storage-class';
const SELECTED_NODE = 'volume.kubernetes.io/selected-node';

const isDefault = ({ metadata: { annotations = {} } }: StorageClass): boolean =>
  Object.entries(annotations).some(([key, value]) => key.endsWith('/is-default-class') && value === 'true');

/** The claim's newest event with one of these reasons. */
const lastEvent = ({ view }: PodContext, claim: Claim, ...reasons: string[]): Event | undefined =>
  isPlanned(claim) ? undefined : view.eventsOf(claim).items.findLast(({ reason }) => reasons.includes(reason));

/** A claim's class cannot be changed. A claim that was never bound holds no data, so nothing is lost by replacing it. */
function useClass({ generated }: ClaimUse, claim: Claim, name: string): FixPlan {
  const summary = `Use the class ${name}`;
  const set = `Set storageClassName: ${name} in the claim`;
  if (isPlanned(claim)) return fix('namespace', summary, manual(`${set} or its template.`));
  if (generated) {
    const orphan = "To change a StatefulSet's, delete it with --cascade=orphan and create it again.";
    return fix('namespace', summary, manual(`${set} template, then delete this claim and its pod. ${orphan}`));
  }
  const hasBetaClass = claim.metadata.annotations?.[BETA_CLASS] !== undefined;
  const metadata = hasBetaClass && { metadata: { annotations: { [BETA_CLASS]: null } } };
  return fix('namespace', `${summary}, in a new claim of the same name`, {
    do: 'recreate',
    description: 'Replace the claim, which holds no data yet',
    target: refTo(claim),
    noun: 'claim',
    patch: { ...metadata, spec: { storageClassName: name } },
  });
}

/** With nothing to provision it, only a volume that exists can serve it. */
function withoutProvisioner(ctx: PodContext, claim: Claim, why: WhyUnbound): WhyUnbound | undefined {
  const { items, complete } = ctx.view.list('PersistentVolume');
  if (items.some((volume) => mismatches(claim, volume).length === 0)) return undefined;
  // A volume that could not be read may yet bind the claim, unless the claim's own event says that none did.
  const isCertain = complete || lastEvent(ctx, claim, 'ProvisioningFailed', 'FailedBinding');
  const { evidence = [], fixes = [] } = why;
  const size = claim.spec.resources?.requests?.storage ?? 'its size';
  const create = fix('cluster', `Create a PersistentVolume of ${size} that matches the claim`);
  return {
    ...why,
    ...(!isCertain && { confidence: 'likely', state: 'waiting' }),
    evidence: [...evidence, ...nearVolumes(claim, items)],
    fixes: [...fixes, ...freeReleased(claim, items), create],
  };
}

function withoutClass(ctx: PodContext, use: ClaimUse, claim: Claim): WhyUnbound | undefined {
  const name = classNameOf(claim);
  const classes = ctx.view.list('StorageClass').items;
  const names = classes.map(({ metadata }) => metadata.name);
  const defaultClass = classes.find(isDefault)?.metadata.name;
  const better = nearNames(name, names, 1)[0] ?? defaultClass ?? (names.length === 1 ? names[0] : undefined);
  const evidence = observedIf(names.length > 0, 'storageclasses', `The cluster's classes are ${listed(names)}.`);
  const fixes = better ? [useClass(use, claim, better)] : [];
  if (name) {
    const culprits = [{ kind: 'StorageClass', name }];
    const summary = `its StorageClass ${name} does not exist`;
    return withoutProvisioner(ctx, claim, { summary, culprits, evidence, fixes });
  }
  const summary =
    claim.spec.storageClassName === ''
      ? 'its storageClassName is empty, which asks for an existing volume, and none fits'
      : `it names no StorageClass, and the cluster ${defaultClass ? 'had no default when it was made' : 'has no default'}`;
  return withoutProvisioner(ctx, claim, { summary, evidence, fixes });
}

function withNamedVolume(ctx: PodContext, claim: Claim, name: string): WhyUnbound | undefined {
  const { state, value: volume } = ctx.view.get('PersistentVolume', name);
  const culprits = [{ kind: 'PersistentVolume', name }];
  if (state === 'absent' || claim.status.phase === 'Lost') {
    const summary = `its volume ${name} ${volume ? 'belongs to another claim' : 'does not exist'}`;
    const create = `Create the PersistentVolume ${name}, or replace the claim with one that names no volume`;
    return { summary, culprits, fixes: [fix('cluster', create)] };
  }
  if (!volume || mismatches(claim, volume).length === 0) return undefined;
  return {
    summary: `the volume ${name} that it names does not fit`,
    culprits,
    evidence: nearVolumes(claim, [volume]),
    fixes: [...freeReleased(claim, [volume]), fix('namespace', 'Replace the claim with one that matches the volume')],
  };
}

function withProvisioner(ctx: PodContext, claim: Claim, provisioner: string | undefined): WhyUnbound | undefined {
  if (isPlanned(claim)) return undefined;
  const { view, stuckAfter } = ctx;
  const failure = lastEvent(ctx, claim, 'ProvisioningFailed', 'FailedBinding', 'VolumeMismatch');
  const waiting = lastEvent(ctx, claim, 'ExternalProvisioning', 'Provisioning');
  const name =
    provisioner ??
    claim.metadata.annotations?.['volume.kubernetes.io/storage-provisioner'] ??
    captured(/provisioner ["']([^"']+)["']/, waiting?.message ?? '');
  const who = name ? `the provisioner ${name}` : 'its provisioner';
  if (failure) {
    const isProvisioning = failure.reason === 'ProvisioningFailed' && name;
    const look = describeObjects("Read the claim's events", refTo(claim));
    return {
      summary: isProvisioning ? `${who} fails to create its volume` : 'no volume can be found or made for it',
      evidence: [quoteEvent(failure)],
      fixes: [
        fix('namespace', 'Correct what the message names, if it is in the claim', look),
        fix('cluster', `Read the logs of ${who}`),
      ],
    };
  }
  // Every CSI driver in common use has a CSIDriver object. Names with a slash are not CSI drivers.
  const isSilentDriver = name && !name.includes('/') && !lastEvent(ctx, claim, 'Provisioning');
  const isAbsent = isSilentDriver && view.optional.get('CSIDriver', name).state === 'absent';
  const age = view.age(claim.metadata.creationTimestamp) ?? 0;
  const isOld = age >= stuckAfter && !claim.metadata.annotations?.[SELECTED_NODE];
  return {
    summary: isAbsent ? `${who} has not answered, and seems not to be installed` : `${who} has not made its volume yet`,
    confidence: isAbsent ? 'likely' : 'confirmed',
    state: isAbsent || isOld ? 'blocking' : 'waiting',
    blockedBy: name ? [`provisioner ${name}`] : undefined,
    evidence: [
      ...(waiting ? [quoteEvent(waiting)] : []),
      ...observedIf(isAbsent, 'csidrivers', `The cluster has no CSIDriver ${name}.`),
      ...observedIf(isOld, 'claim', `It has waited for ${formatDuration(age)}.`),
    ],
    fixes: [
      fix('namespace', 'Use another StorageClass, in a new claim'),
      fix('cluster', `Install ${who}, or find out why its controller pod does not answer`),
    ],
  };
}

function bypassesScheduler(ctx: PodContext, node: string): WhyUnbound {
  return {
    summary: 'its class waits for the scheduler to choose a node, and spec.nodeName bypasses the scheduler',
    fixes: [scheduleOnto(ctx, node)],
  };
}

/** With the class unread, that is assumed if an event says so, or if the scheduler reports no unbound claim. */
function mayWaitForFirstConsumer(ctx: PodContext, claim: Claim, storageClass: StorageClass | undefined): boolean {
  if (storageClass) return storageClass.volumeBindingMode === 'WaitForFirstConsumer';
  if (lastEvent(ctx, claim, 'WaitForFirstConsumer', 'WaitForPodScheduled')) return true;
  return !claimError(ctx, 'volume/claim-unbound');
}

function whyUnbound(ctx: PodContext, use: ClaimUse, claim: Claim): WhyUnbound | undefined {
  const { view, node } = ctx;
  if (claim.status.phase === 'Bound' || claim.metadata.deletionTimestamp) return undefined;
  if (claim.spec.volumeName) return withNamedVolume(ctx, claim, claim.spec.volumeName);
  const classes = view.list('StorageClass');
  const getsDefault = isPlanned(claim) && claim.spec.storageClassName === undefined && !classNameOf(claim);
  const storageClass = classes.items.find(getsDefault ? isDefault : (one) => one.metadata.name === classNameOf(claim));
  if (!storageClass && classes.complete) return withoutClass(ctx, use, claim);
  const isSelected = claim.metadata.annotations?.[SELECTED_NODE] !== undefined;
  if (mayWaitForFirstConsumer(ctx, claim, storageClass) && !isSelected)
    return storageClass && node ? bypassesScheduler(ctx, node) : undefined;
  if (storageClass?.provisioner !== NO_PROVISIONER) return withProvisioner(ctx, claim, storageClass?.provisioner);
  const summary = `its class ${storageClass.metadata.name} makes no volumes, and no existing one fits`;
  return withoutProvisioner(ctx, claim, { summary });
}

export default defineCause({
  code: 'volume/claim-unbound',
  title: "The pod's PersistentVolumeClaim has no volume.",
  explain:
    "The scheduler waits until every claim is bound, and does not say why one is not. The claim's StorageClass is " +
    'mistyped or missing, there is no default class, no existing volume matches, or the provisioner fails or never ' +
    'answers. A claim of a WaitForFirstConsumer class is Pending until its pod has a node, which is no fault. A ' +
    'provisioner that is at work is a note until --stuck-after has passed.',
  details: { claim: "The claim's name.", storageClass: 'The class that it asks for.' },
  stage: 'volumes',
  detect(ctx, code) {
    const uses = claimUsesOf(ctx);
    const error = claimError(ctx, code);
    const stage = claimStage(ctx);
    const derived = uses.flatMap((use): Detection | [] => {
      const claim = use.found.state === 'absent' ? use.template : use.found.value;
      const reason = claim && whyUnbound(ctx, use, claim);
      if (!reason || (reason.state === 'waiting' && !ctx.exists)) return [];
      const { summary, culprits = [], evidence = [], fixes = [] } = reason;
      const phase = observed('claim', `The claim is ${claim.status.phase ?? 'yet to be created'}.`);
      return {
        ...reason,
        summary: `Its claim ${use.name} ${isPlanned(claim) ? 'will not be' : 'is not'} bound: ${summary}.`,
        explains: error,
        stage,
        details: { claim: use.name, storageClass: classNameOf(claim) || undefined },
        culprits: [refTo(claim), ...culprits],
        evidence: [...evidence, error ? quoteError(error) : phase],
        fixes,
      };
    });
    if (derived.length > 0) return derived;
    const delayed = detectDelayedClaim(ctx);
    const unread = uses.filter(({ found }) => found.state === 'unknown').map(({ name }) => name);
    if (delayed || !error || (uses.length > 0 && unread.length === 0)) return delayed;
    const claims = { resource: 'persistentvolumeclaims', names: unread, namespace: ctx.namespace };
    return {
      summary: `${unread.length > 0 ? `Its claim ${listed(unread, 5, 'or')}` : 'One of its claims'} is not bound to a volume.`,
      explains: error,
      stage,
      state: 'waiting',
      evidence: [quoteError(error)],
      fixes: [fix('namespace', "See why in the claim's events", describeObjects('Describe it', claims))],
    };
  },
});
