import { parseQuantity, selects, type Claim, type PersistentVolume } from '../../../kube';
import { classNameOf } from '../../../scheduler/claims';
import { fix, patchObject, qualifiedName, refTo, type Evidence, type FixPlan } from '../../authoring';

/** Why the PersistentVolume controller will not bind the two. Empty where it will. */
export function mismatches(claim: Claim, volume: PersistentVolume): string[] {
  const { metadata, spec } = claim;
  const { claimRef, capacity, accessModes = [], volumeMode = 'Filesystem' } = volume.spec;
  const isNamesake = claimRef?.name === metadata.name && claimRef.namespace === metadata.namespace;
  const isOwn = isNamesake && (!claimRef.uid || claimRef.uid === metadata.uid);
  const holder = claimRef && qualifiedName({ kind: claim.kind, ...claimRef });
  const size = spec.resources?.requests?.storage;
  const modes = (spec.accessModes ?? []).filter((mode) => !accessModes.includes(mode));
  return [
    holder &&
      !isOwn &&
      (volume.status.phase === 'Released'
        ? `Released, and still reserved for the deleted ${holder}`
        : `taken by ${holder}`),
    !isOwn && classNameOf(volume) !== classNameOf(claim) && `its class is ${classNameOf(volume) || 'none'}`,
    (parseQuantity(capacity?.storage) ?? 0n) < (parseQuantity(size) ?? 0n) &&
      `has ${capacity?.storage ?? '0'}, not ${size ?? '0'}`,
    modes.length > 0 && `is not ${modes.join(' and ')}`,
    volumeMode !== (spec.volumeMode ?? 'Filesystem') && `its volumeMode is ${volumeMode}`,
    !isOwn &&
      !spec.volumeName &&
      !selects(spec.selector ?? {}, volume.metadata.labels) &&
      "does not match the claim's selector",
  ].filter((reason) => typeof reason === 'string');
}

/** The volumes that come nearest to serving the claim, and what each lacks. */
export function nearVolumes(claim: Claim, volumes: readonly PersistentVolume[]): Evidence[] {
  const rows = volumes
    .filter((volume) => volume.metadata.name === claim.spec.volumeName || volume.status.phase !== 'Bound')
    .map((volume) => ({ name: volume.metadata.name, reasons: mismatches(claim, volume) }))
    .sort((a, b) => a.reasons.length - b.reasons.length)
    .slice(0, 5)
    .map(({ name, reasons }) => [name, reasons.join('; ')]);
  return rows.length > 0
    ? [{ source: 'persistentvolumes', text: 'The nearest volumes:', table: { head: ['VOLUME', 'WHY NOT'], rows } }]
    : [];
}

/** A volume that was retained keeps the UID of its last claim, and so fits no other. */
export function freeReleased(claim: Claim, volumes: readonly PersistentVolume[]): FixPlan[] {
  const volume = volumes.find((one) => one.status.phase === 'Released' && mismatches(claim, one).length === 1);
  if (!volume) return [];
  const drop = patchObject('Drop its reservation', refTo(volume), { spec: { claimRef: null } });
  return [fix('cluster', `Free the volume ${volume.metadata.name}, if the claim may see its old data`, drop)];
}
