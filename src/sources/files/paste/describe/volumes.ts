import type { Raw } from '../../objects';
import type { Field } from '../fields';

/** Each source is a name, which its `Optional` follows. */
function projectedSources({ children }: Field): Raw[] {
  return children.flatMap(({ key, value }, at) => {
    const source = { name: value, optional: children[at + 1]?.value === 'true' || undefined };
    if (key === 'SecretName') return { secret: source };
    return key === 'ConfigMapName' ? { configMap: source } : [];
  });
}

/** The source of a pod's volume or of a PersistentVolume, under its field's name. */
export function volumeSourceOf(volume: Field): Raw {
  const [optional, readOnly] = [volume.flag('Optional'), volume.flag('ReadOnly')];
  switch (volume.get('Type')?.split(' ')[0]) {
    case 'PersistentVolumeClaim':
      return { persistentVolumeClaim: { claimName: volume.get('ClaimName'), readOnly } };
    case 'EphemeralVolume':
      return { ephemeral: { volumeClaimTemplate: { spec: { storageClassName: volume.get('StorageClass') } } } };
    case 'ConfigMap':
      return { configMap: { name: volume.get('Name'), optional } };
    case 'Secret':
      return { secret: { secretName: volume.get('SecretName'), optional } };
    case 'Projected':
      return { projected: { sources: projectedSources(volume) } };
    case 'EmptyDir':
      return { emptyDir: { medium: volume.get('Medium'), sizeLimit: volume.get('SizeLimit') } };
    case 'HostPath':
      return { hostPath: { path: volume.get('Path'), type: volume.get('HostPathType') } };
    case 'CSI':
      return { csi: { driver: volume.get('Driver'), volumeHandle: volume.get('VolumeHandle') } };
    case 'NFS':
      return { nfs: { server: volume.get('Server'), path: volume.get('Path') } };
    case 'GCEPersistentDisk':
      return { gcePersistentDisk: { pdName: volume.get('PDName'), readOnly } };
    case 'AWSElasticBlockStore':
      return { awsElasticBlockStore: { volumeID: volume.get('VolumeID') } };
    default:
      return {};
  }
}

export const volumesOf = (fields: Field): Raw[] | undefined =>
  fields
    .child('Volumes')
    ?.children.filter((volume) => volume.key !== '' && volume.children.length > 0)
    .map((volume) => ({ name: volume.key, ...volumeSourceOf(volume) }));
