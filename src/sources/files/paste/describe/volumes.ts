import type { Raw } from '../../objects';
import { Field } from '../fields';

/** Each source is a name, which its `Optional` follows. */
function projectedSources({ children }: Field): Raw[] {
  return children.flatMap(({ key, value }, at) => {
    const source = { name: value, optional: children[at + 1]?.value === 'true' || undefined };
    if (key === 'SecretName') return { secret: source };
    return key === 'ConfigMapName' ? { configMap: source } : [];
  });
}

/** The source of a pod's volume or of a PersistentVolume, under its field's name. */
export function volumeSourceOf(volume = new Field()): Raw | undefined {
  const [optional, readOnly] = [volume.flag('Optional'), volume.flag('ReadOnly')];
  const byType: Record<string, Raw> = {
    PersistentVolumeClaim: { persistentVolumeClaim: { claimName: volume.get('ClaimName'), readOnly } },
    EphemeralVolume: { ephemeral: { volumeClaimTemplate: { spec: { storageClassName: volume.get('StorageClass') } } } },
    ConfigMap: { configMap: { name: volume.get('Name'), optional } },
    Secret: { secret: { secretName: volume.get('SecretName'), optional } },
    Projected: { projected: { sources: projectedSources(volume) } },
    EmptyDir: { emptyDir: { medium: volume.get('Medium'), sizeLimit: volume.get('SizeLimit') } },
    HostPath: { hostPath: { path: volume.get('Path'), type: volume.get('HostPathType') } },
    CSI: { csi: { driver: volume.get('Driver'), volumeHandle: volume.get('VolumeHandle') } },
    NFS: { nfs: { server: volume.get('Server'), path: volume.get('Path') } },
    GCEPersistentDisk: { gcePersistentDisk: { pdName: volume.get('PDName'), readOnly } },
    AWSElasticBlockStore: { awsElasticBlockStore: { volumeID: volume.get('VolumeID') } },
  };
  return byType[volume.get('Type')?.split(' ')[0] ?? ''];
}

export const volumesOf = (fields: Field): Raw[] | undefined =>
  fields
    .child('Volumes')
    ?.children.filter((volume) => volume.key !== '' && volume.children.length > 0)
    .map((volume) => ({ name: volume.key, ...volumeSourceOf(volume) }));
