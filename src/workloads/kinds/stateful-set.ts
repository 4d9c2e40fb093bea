import type { Pod, Workload } from '../../kube';
import { defineWorkload, podFromTemplate } from '../adapter';

export const ordinalOf = ({ metadata }: Pod): number => Number(metadata.name.slice(metadata.name.lastIndexOf('-') + 1));

/** The pod of the first free ordinal, with that ordinal's claims. */
function nextPod(set: Workload, isTaken: (name: string, index: number) => boolean): Pod {
  const nameAt = (index: number): string => `${set.metadata.name}-${(set.spec.ordinals?.start ?? 0) + index}`;
  let index = 0;
  while (isTaken(nameAt(index), index)) index++;
  const [name, pod] = [nameAt(index), podFromTemplate(set)];
  const claims = (set.spec.volumeClaimTemplates ?? []).map(({ metadata }) => ({
    name: metadata.name,
    persistentVolumeClaim: { claimName: `${metadata.name}-${name}` },
  }));
  const volumes = (pod.spec.volumes ?? []).filter((volume) => !claims.some((claim) => claim.name === volume.name));
  return { ...pod, metadata: { ...pod.metadata, name }, spec: { ...pod.spec, volumes: [...claims, ...volumes] } };
}

export default defineWorkload(
  { kind: 'StatefulSet', apiVersion: 'apps/v1', resource: 'statefulsets', shortNames: ['sts'] },
  {
    nextPod,
    reusesPodNames: true,
    awaitsDeletionOf: (_set, _controller, next) => (old) => old.metadata.name === next.metadata.name,
    isOutdated(pod, { spec, status: { updateRevision } }) {
      const own = pod.metadata.labels?.['controller-revision-hash'];
      // The pods below the partition are kept at the old revision on purpose.
      const isKeptBack =
        ordinalOf(pod) - (spec.ordinals?.start ?? 0) < (spec.updateStrategy?.rollingUpdate?.partition ?? 0);
      return own !== undefined && updateRevision !== undefined && own !== updateRevision && !isKeptBack;
    },
    createsClaims: true,
    isOrdered: ({ spec }) => spec.podManagementPolicy !== 'Parallel',
  },
);
