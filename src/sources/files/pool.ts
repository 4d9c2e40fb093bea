import { WORKLOAD_KINDS, type Kind, type KubeObject } from '../../kube/kinds';
import type { Event } from '../../kube/objects/event';
import type { Query } from '../../snapshot/query';
import { Snapshot } from '../../snapshot/snapshot';
import { demanded } from './lacking';
import type { Answer, Part } from './part';
import { aboutKey, addStandIns, keyOf } from './paste/add-stand-ins';
import type { Told } from './paste/told';

const contentKey = (event: Event): string =>
  `${aboutKey(event)} ${event.reason} ${event.message.replace(/\s+/g, ' ').trim()}`;

/** An event that is printed twice counts once, in its most exact form. Names keep the order of the rows, where rounded ages cannot. */
function printedEvents(told: Told[], exact: Event[]): Event[] {
  const seen = new Set(exact.map(contentKey));
  const unseen = (events: Event[]): Event[] => {
    const own = new Map(
      events
        .filter((event) => !seen.has(contentKey(event)))
        .map((event) => [`${contentKey(event)} ${event.involvedObject.fieldPath ?? ''}`, event]),
    );
    for (const event of own.values()) seen.add(contentKey(event));
    return [...own.values()];
  };
  return [...unseen(told.flatMap(({ events }) => events)), ...unseen(told.flatMap(({ listed }) => listed))].map(
    (event, at) => ({
      ...event,
      metadata: { ...event.metadata, name: `${event.involvedObject.name}.${String(at).padStart(8, '0')}` },
    }),
  );
}

/** The loose files and the pastes together. Any list in them may have been filtered, so they prove little by silence. */
export class Pool implements Part {
  private readonly known = new Snapshot();
  private readonly withAllEvents: Set<string>;

  constructor(objects: KubeObject[], told: Told[], now: number) {
    this.withAllEvents = new Set(
      told.flatMap(({ withAllEvents }) => withAllEvents).map(({ metadata }) => keyOf(metadata)),
    );
    this.known.insert(told.flatMap(({ mentioned }) => mentioned));
    this.known.insert(told.flatMap(({ described }) => described));
    this.known.insert(objects);
    this.known.insert(printedEvents(told, this.known.store('Event').all() as Event[]));
    addStandIns(
      this.known,
      told.flatMap(({ pods }) => pods),
      now,
    );
  }

  read(query: Query): Promise<Answer> {
    const objects = this.known.store(query.kind).matching(query);
    const name = demanded(query, 'involvedObject.name');
    const hasAllEvents = name !== undefined && this.withAllEvents.has(keyOf({ namespace: query.namespace, name }));
    return Promise.resolve({ objects, isComplete: hasAllEvents || query.kind === 'KubeletInput' });
  }

  /** The pod, workload, claim or node of that name. */
  find(namespace: string | undefined, name: string): KubeObject | undefined {
    const kinds: Kind[] = ['Pod', ...WORKLOAD_KINDS, 'PersistentVolumeClaim'];
    return (
      kinds.map((kind) => this.known.store(kind).get(namespace, name)).find(Boolean) ??
      this.known.store('Node').get(undefined, name)
    );
  }
}
