import { allStatuses, groupBy, hasStarted, isTerminal, type Pod } from '../kube';
import { compareText } from '../model/refs';

const byAge = (a: Pod, b: Pod): number =>
  compareText(a.metadata.creationTimestamp ?? '', b.metadata.creationTimestamp ?? '');

/** Pods of one controller with the same symptom have the same diagnosis, if they are also on the same node. */
function symptomOf(pod: Pod): string {
  const { metadata, spec, status } = pod;
  return JSON.stringify([
    hasStarted(pod),
    status.phase,
    status.reason,
    spec.nodeName === undefined,
    metadata.labels?.['controller-revision-hash'],
    spec.volumes?.flatMap(
      (volume) => volume.persistentVolumeClaim?.claimName ?? (volume.ephemeral ? metadata.name : []),
    ),
    allStatuses(pod).map(({ state, restartCount }) => [
      Object.keys(state ?? {}),
      state?.waiting?.reason,
      !restartCount,
    ]),
  ]);
}

/** A DaemonSet's pods are each pinned to a node before they are scheduled. */
const placeOf = ({ spec }: Pod): string => spec.nodeName ?? JSON.stringify(spec.affinity?.nodeAffinity ?? '');

/**
 * Groups one controller's pods by symptom, then by node. The first pod of a group speaks for it: the one that has
 * waited longest, or the one that was rejected last.
 */
export function groupAlike(pods: readonly Pod[]): [Pod, ...Pod[]][][] {
  return [...groupBy(pods.toSorted(byAge), symptomOf).values()].map((alike) => [
    ...groupBy(alike.some(isTerminal) ? alike.toReversed() : alike, placeOf).values(),
  ]);
}
