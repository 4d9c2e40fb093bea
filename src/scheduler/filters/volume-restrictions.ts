import type { Pod, Volume } from '../../kube';
import { claimsOf, type PodClaim } from '../claims';
import { doubt, type Filter, type Obstacle } from '../obstacle';

/** Mirrors isVolumeConflict: disks that a pod names directly, and that two pods on one node cannot both write. */
function isSameDisk(a: Volume, b: Volume): boolean {
  type Disk = { readOnly?: boolean } | undefined;
  const isWritten = (one: Disk, other: Disk): boolean => !!one && !!other && !(one.readOnly && other.readOnly);
  return (
    (!!a.awsElasticBlockStore && a.awsElasticBlockStore.volumeID === b.awsElasticBlockStore?.volumeID) ||
    (isWritten(a.gcePersistentDisk, b.gcePersistentDisk) &&
      a.gcePersistentDisk?.pdName === b.gcePersistentDisk?.pdName) ||
    (isWritten(a.iscsi, b.iscsi) && a.iscsi?.iqn === b.iscsi?.iqn) ||
    (isWritten(a.rbd, b.rbd) &&
      a.rbd?.image === b.rbd?.image &&
      (a.rbd?.pool ?? 'rbd') === (b.rbd?.pool ?? 'rbd') &&
      (a.rbd?.monitors ?? []).some((monitor) => b.rbd?.monitors?.includes(monitor)))
  );
}

export const isExclusive = ({ claim }: PodClaim): boolean => !!claim?.spec.accessModes?.includes('ReadWriteOncePod');

/** The pod's ReadWriteOncePod claims that one of these scheduled pods uses. */
export function heldClaims(pod: Pod, claims: PodClaim[], scheduled: readonly Pod[]): Obstacle<'exclusive-claim'>[] {
  return claims.filter(isExclusive).flatMap(({ name }) => {
    const holders = scheduled.filter(
      ({ metadata, spec }) =>
        metadata.namespace === pod.metadata.namespace &&
        spec.volumes?.some((volume) => volume.persistentVolumeClaim?.claimName === name),
    );
    return holders.length > 0 ? { kind: 'exclusive-claim', claim: name, holders } : [];
  });
}

export const volumeRestrictions: Filter = (pod, cluster) => {
  const disks = (pod.spec.volumes ?? []).filter(
    (volume) => volume.awsElasticBlockStore ?? volume.gcePersistentDisk ?? volume.iscsi ?? volume.rbd,
  );
  const claims = claimsOf(cluster.view, pod).filter(isExclusive);
  if (disks.length + claims.length === 0) return [];
  const scheduled = cluster.nodes.flatMap(({ pods }) => pods);
  const held = heldClaims(pod, claims, scheduled);
  const unseen = claims.length > 0 && !cluster.hasAllPods(pod.metadata.namespace) ? [doubt('other pods')] : [];
  return ({ pods }) => [
    ...disks.flatMap((disk): Obstacle[] => {
      const holders = pods.filter(({ spec }) => spec.volumes?.some((volume) => isSameDisk(disk, volume)));
      return holders.length > 0 ? [{ kind: 'disk-conflict', volume: disk.name, holders }] : [];
    }),
    ...held,
    ...unseen,
  ];
};
