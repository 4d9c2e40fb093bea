import { WORKLOAD_KINDS, type Kind, type KubeObject } from '../../kube/kinds';
import type { Event } from '../../kube/objects/event';
import type { Pod } from '../../kube/objects/pod';
import { allStatuses } from '../../kube/status';
import { matcherOf, type Query } from '../../snapshot/query';
import { Snapshot } from '../../snapshot/snapshot';
import { demanded } from './lacking';
import { joinDamage, type Answer, type Part } from './part';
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

/** The described pods of which nothing shows how far they have got: no status, no event and no row of `get pods`. */
function withoutStatus(told: Told[], exact: KubeObject[]): KubeObject[] {
  const described = told.flatMap(({ described }) => described).filter((object) => object.kind === 'Pod');
  const hasStatus = (pod: Pod): boolean =>
    Boolean(pod.status.phase ?? pod.status.reason ?? pod.status.conditions?.length) ||
    allStatuses(pod).some(({ state }) => state);
  const others = [
    ...exact,
    ...told.flatMap(({ events, listed, pods }) => [...events, ...listed, ...pods.map(({ pod }) => pod)]),
  ];
  const known = new Set(
    [...described.filter(hasStatus), ...others].map((object) =>
      object.kind === 'Event' ? aboutKey(object) : `${object.kind} ${keyOf(object.metadata)}`,
    ),
  );
  return described.filter(({ metadata }) => !known.has(`Pod ${keyOf(metadata)}`));
}

/** The loose files and the pastes together. Any list in them may have been filtered, so they prove little by silence. */
export class Pool implements Part {
  private readonly known = new Snapshot();
  private readonly withAllEvents: Set<string>;
  /** Left out, since any verdict on them would be made up. */
  private readonly unreadable: Set<KubeObject>;

  constructor(objects: KubeObject[], told: Told[], now: number) {
    this.withAllEvents = new Set(
      told.flatMap(({ withAllEvents }) => withAllEvents).map(({ metadata }) => keyOf(metadata)),
    );
    this.known.insert(told.flatMap(({ mentioned }) => mentioned));
    this.unreadable = new Set(withoutStatus(told, objects));
    this.known.insert(told.flatMap(({ described }) => described).filter((object) => !this.unreadable.has(object)));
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
