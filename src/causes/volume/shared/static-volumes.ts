import { selects, type Claim, type PersistentVolume } from '../../../kube';
import { capacityOf, classNameOf, isReservedFor, sizeOf } from '../../../scheduler';
import { fix, patchObject, qualifiedName, refTo, type Evidence, type FixPlan } from '../../authoring';

/** Why the PersistentVolume controller will not bind the two. Empty where it will. */
export function mismatches(claim: Claim, volume: PersistentVolume): string[] {
  const { spec } = claim;
  const { claimRef, capacity, accessModes = [], volumeMode = 'Filesystem' } = volume.spec;
  const isOwn = isReservedFor(volume, claim);
  const held = volume.status.phase === 'Released' ? 'Released, and still reserved for the deleted' : 'taken by';
  const size = spec.resources?.requests?.storage ?? '0';
  const modes = (spec.accessModes ?? []).filter((mode) => !accessModes.includes(mode));
  const isSelected = isOwn || Boolean(spec.volumeName) || selects(spec.selector ?? {}, volume.metadata.labels);
  return [
    claimRef && !isOwn && `${held} ${qualifiedName({ kind: claim.kind, ...claimRef })}`,
    !isOwn && classNameOf(volume) !== classNameOf(claim) && `its class is ${classNameOf(volume) || 'none'}`,
    capacityOf(volume) < sizeOf(claim) && `has ${capacity?.storage ?? '0'}, not ${size}`,
    modes.length > 0 && `is not ${modes.join(' and ')}`,
    volumeMode !== (spec.volumeMode ?? 'Filesystem') && `its volumeMode is ${volumeMode}`,
    !isSelected && "does not match the claim's selector",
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
  const table = { head: ['VOLUME', 'WHY NOT'], rows };
  return rows.length > 0 ? [{ source: 'persistentvolumes', text: 'The nearest volumes:', table }] : [];
}

/** A volume that was retained keeps the UID of its last claim, and so fits no other. */
export function freeReleased(claim: Claim, volumes: readonly PersistentVolume[]): FixPlan[] {
  const volume = volumes.find((one) => one.status.phase === 'Released' && mismatches(claim, one).length === 1);
  if (!volume) return [];
  const drop = patchObject('Drop its reservation', refTo(volume), { spec: { claimRef: null } });
  return [fix('cluster', `Free the volume ${volume.metadata.name}, if the claim may see its old data`, drop)];
}
