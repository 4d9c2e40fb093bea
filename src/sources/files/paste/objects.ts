import { allContainers, isKind, KINDS, prune, type Event, type KubeObject, type Pod } from '../../../kube';
import { objectsOf } from './describe';
import type { EventRow } from './event-rows';
import { identityOf, namedIn, UNNAMED } from './identity';
import type { Paste } from './index';
import type { PodRow } from './pod-rows';
import { timestampOf } from './times';

/** The partial objects that a paste shows. */
export interface PasteObjects {
  described: KubeObject[];
  /** Those that another's output names, such as a Deployment's ReplicaSet. */
  mentioned: KubeObject[];
  /** Those of `describe`, and those of `get events`. They have no names yet. */
  events: Event[];
  listed: Event[];
  withAllEvents: KubeObject[];
  pods: { pod: Pod; row: PodRow }[];
}

function eventOf(row: EventRow, about: { kind: string; name: string; namespace?: string }, now: number): Event {
  const { type, reason, message, count, fieldPath, component, host } = row;
  const namespace = isKind(about.kind) && !KINDS[about.kind].namespaced ? undefined : about.namespace;
  const lastTimestamp = timestampOf(row.last, now);
  return prune('Event', {
    partial: true,
    metadata: { namespace: namespace ?? 'default' },
    involvedObject: { ...about, namespace, fieldPath },
    source: { component, host },
    firstTimestamp: timestampOf(row.first, now) ?? lastTimestamp,
    ...{ type, reason, message, count, lastTimestamp },
  });
}

const MAX_CONTAINERS = 100;
const OF_CONTAINER = /^(Pulling|Pulled|Created|Started|Failed|BackOff|Unhealthy|InspectFailed|ErrImageNeverPull)$/;

/** Since Kubernetes 1.8 the table does not name an event's container. It is plain where only one can match. */
function fieldPathOf({ reason, message, fieldPath }: EventRow, object: KubeObject): string | undefined {
  if (fieldPath !== undefined || object.kind !== 'Pod' || !OF_CONTAINER.test(reason)) return fieldPath;
  const { containers, initContainers = [] } = object.spec;
  if (containers.length + initContainers.length > MAX_CONTAINERS) return undefined;
  const all = allContainers(object.spec);
  const [match, another] = all.length === 1 ? all : all.filter(({ image }) => message.includes(`"${image}"`));
  if (!match || another) return undefined;
  return `spec.${containers.includes(match) ? 'containers' : 'initContainers'}{${match.name}}`;
}

export const isUsablePaste = ({ outputs, events, pods }: Paste): boolean =>
  events.length + pods.length > 0 || outputs.some(identityOf);

/** @param home the namespace of rows that name none, if the rest of the paste has none */
export function objectsOfPaste(paste: Paste, now: number, home = 'default'): PasteObjects {
  const outputs = paste.outputs.flatMap((output) => {
    const identity = identityOf(output);
    return identity ? [{ output, identity }] : [];
  });
  const namespaces = new Map(outputs.map(({ identity }) => [identity.name, identity.namespace]));
  const usual =
    [...namespaces.values(), ...paste.pods.map((row) => row.namespace)].find(Boolean) ??
    namedIn(paste.events, 'Pod').namespace ??
    home;
  const namespaceOf = ({ name, namespace }: { name: string; namespace?: string }): string =>
    namespace ?? namespaces.get(name) ?? usual;
  // Where only one pod of a table has not started, nameless output below the table is about that one.
  const [waiting, ...alsoWaiting] = paste.pods.filter(({ status }) => !/^(Running|Completed)$/.test(status));

  const described = outputs.flatMap(({ output, identity }) => {
    const { name, namespace } =
      identity.name === UNNAMED && identity.kind === 'Pod' && waiting && alsoWaiting.length === 0 ? waiting : identity;
    const about = { kind: identity.kind, name, namespace: namespaceOf({ name, namespace }) };
    const { object, mentioned } = objectsOf(output, about, now);
    if (!object) return [];
    const events = output.events.map((row) => eventOf({ ...row, fieldPath: fieldPathOf(row, object) }, about, now));
    return [{ object, mentioned, events, hasAllEvents: output.hasAllEvents && name !== UNNAMED }];
  });
  const withAllEvents = described.filter(({ hasAllEvents }) => hasAllEvents).map(({ object }) => object);
  const listed = paste.events.flatMap((row) =>
    row.about ? eventOf(row, { ...row.about, namespace: namespaceOf(row.about) }, now) : [],
  );
  return {
    described: described.map(({ object }) => object),
    mentioned: described.flatMap(({ mentioned }) => mentioned),
    events: described.flatMap(({ events }) => events),
    listed,
    withAllEvents,
    pods: paste.pods.map((row) => ({
      row,
      pod: prune('Pod', {
        metadata: { name: row.name, namespace: namespaceOf(row), creationTimestamp: timestampOf(row.age, now) },
      }),
    })),
  };
}
