import { allStatuses, WORKLOAD_KINDS, type Event, type Kind, type KubeObject, type Pod } from '../../kube';
import { matcherOf, type Query } from '../../snapshot/query';
import { Snapshot } from '../../snapshot/snapshot';
import { joinDamage } from './damage';
import { requiredValue, type InputPart, type PartReading } from './input-part';
import { aboutKey, addSynthesizedObjects, namespacedKey } from './paste/add-synthesized';
import type { PasteObjects } from './paste/objects';

const contentKey = (event: Event): string =>
  `${aboutKey(event)} ${event.reason} ${event.message.replace(/\s+/g, ' ').trim()}`;

/** An event that is printed twice counts once, in its most exact form. Names keep the order of the rows, where rounded ages cannot. */
function printedEvents(pastes: PasteObjects[], exact: Event[]): Event[] {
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
  return [...unseen(pastes.flatMap(({ events }) => events)), ...unseen(pastes.flatMap(({ listed }) => listed))].map(
    (event, at) => ({
      ...event,
      metadata: { ...event.metadata, name: `${event.involvedObject.name}.${String(at).padStart(8, '0')}` },
    }),
  );
}

/** The described pods of which nothing shows how far they have got: no status, no event and no row of `get pods`. */
function withoutStatus(pastes: PasteObjects[], exact: KubeObject[]): KubeObject[] {
  const described = pastes.flatMap(({ described }) => described).filter((object) => object.kind === 'Pod');
  const hasStatus = (pod: Pod): boolean =>
    Boolean(pod.status.phase ?? pod.status.reason ?? pod.status.conditions?.length) ||
    allStatuses(pod).some(({ state }) => state);
  const others = [
    ...exact,
    ...pastes.flatMap(({ events, listed, pods }) => [...events, ...listed, ...pods.map(({ pod }) => pod)]),
  ];
  const known = new Set(
    [...described.filter(hasStatus), ...others].map((object) =>
      object.kind === 'Event' ? aboutKey(object) : `${object.kind} ${namespacedKey(object.metadata)}`,
    ),
  );
  return described.filter(({ metadata }) => !known.has(`Pod ${namespacedKey(metadata)}`));
}

/** The loose files and the pastes together. Any list in them may have been filtered, so they prove little by silence. */
export class LooseObjects implements InputPart {
  private readonly known = new Snapshot();
  private readonly withAllEvents: Set<string>;
  /** Left out, since any verdict on them would be made up. */
  private readonly unreadable: Set<KubeObject>;

  constructor(objects: KubeObject[], pastes: PasteObjects[], now: number) {
    this.withAllEvents = new Set(
      pastes.flatMap(({ withAllEvents }) => withAllEvents).map(({ metadata }) => namespacedKey(metadata)),
    );
    this.known.insert(pastes.flatMap(({ mentioned }) => mentioned));
    this.unreadable = new Set(withoutStatus(pastes, objects));
    this.known.insert(pastes.flatMap(({ described }) => described).filter((object) => !this.unreadable.has(object)));
    this.known.insert(objects);
    this.known.insert(printedEvents(pastes, this.known.store('Event').all() as Event[]));
    addSynthesizedObjects(
      this.known,
      pastes.flatMap(({ pods }) => pods),
      now,
    );
  }

  read(query: Query): Promise<PartReading> {
    const objects = this.known.store(query.kind).matching(query);
    const name = requiredValue(query, 'involvedObject.name');
    const hasAllEvents =
      name !== undefined && this.withAllEvents.has(namespacedKey({ namespace: query.namespace, name }));
    const lost = query.kind === 'Pod' ? [...this.unreadable].filter(matcherOf(query)) : [];
    const damage = joinDamage(
      lost.map(
        ({ metadata }) =>
          `The status of pod ${metadata.name} cannot be read from the input; give all of its describe output.`,
      ),
    );
    return Promise.resolve({ objects, damage, isComplete: hasAllEvents || query.kind === 'KubeletInput' });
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
