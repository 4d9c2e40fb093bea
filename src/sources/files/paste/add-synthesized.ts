import { byLastSeen, groupBy, isAbout, isTerminating, isWorkload, prune } from '../../../kube';
import type { Event, Kind, KubeObject, Pod, Workload } from '../../../kube';
import type { Snapshot } from '../../../snapshot/snapshot';
import type { PasteObjects } from './objects';
import type { PodRow } from './pod-rows';
import { adopted, completedPod, refusedWorkload } from './synthesized-objects';

export const namespacedKey = ({ namespace = 'default', name }: { namespace?: string; name: string }): string =>
  `${namespace}/${name}`;
export const aboutKey = ({ involvedObject: { kind, name }, metadata: { namespace } }: Event): string =>
  `${kind} ${namespacedKey({ namespace, name })}`;

/** The kinds that own pods themselves. */
const CONTROLLERS: Kind[] = ['ReplicaSet', 'ReplicationController', 'StatefulSet', 'DaemonSet', 'Job'];

/** Events outlive their objects. Where the input shows objects of a kind, one that it does not show may be gone. */
function fromEventsAlone(known: Snapshot, histories: Event[][], complete: (pod: Pod) => Pod): KubeObject[] {
  const shown = new Set(known.objects().map(({ kind, metadata }) => `${kind} ${metadata.namespace ?? ''}`));
  const deleted = new Set(histories.flat().map(({ message }) => /^Deleted pod: (\S+)/.exec(message)?.[1]));
  return histories.flatMap((events): KubeObject | [] => {
    const [{ involvedObject, metadata }] = events.slice(-1) as [Event];
    const [{ kind, name, uid }, { namespace }] = [involvedObject, metadata];
    if (shown.has(`${kind} ${namespace ?? ''}`)) return [];
    if (kind !== 'Pod') return refusedWorkload(events) ?? [];
    const pod = complete(prune('Pod', { metadata: { name, namespace, uid } }));
    return isTerminating(pod) || deleted.has(name) ? [] : pod;
  });
}

/** Gives the objects that appear only in a table or in their events a partial form, so that they too get an answer. */
export function addSynthesizedObjects(known: Snapshot, listed: PasteObjects['pods'], now: number): void {
  const histories = groupBy((known.store('Event').all() as Event[]).toSorted(byLastSeen), aboutKey);
  const complete = (pod: Pod, row?: PodRow): Pod => {
    const controllerNamed = (name: string): Workload | undefined =>
      CONTROLLERS.flatMap((kind) => known.store(kind).get(pod.metadata.namespace, name) ?? []).find(isWorkload);
    const events = histories.get(`Pod ${namespacedKey(pod.metadata)}`)?.filter((event) => isAbout(event, pod));
    return completedPod(adopted(pod, controllerNamed), events ?? [], now, row);
  };
  const pods = known.store('Pod');
  const rows = new Map(listed.map((entry) => [namespacedKey(entry.pod.metadata), entry]));
  for (const pod of (pods.all() as Pod[]).filter(({ partial }) => partial)) {
    const own = rows.get(namespacedKey(pod.metadata));
    if (own) pod.metadata.creationTimestamp ??= own.pod.metadata.creationTimestamp;
    if (pod.spec.containers.length === 0) pods.add(complete(pod, own?.row));
  }
  for (const { pod, row } of rows.values()) {
    if (!pods.get(pod.metadata.namespace, pod.metadata.name)) pods.add(complete(pod, row));
  }
  known.insert(fromEventsAlone(known, [...histories.values()], complete));
}
