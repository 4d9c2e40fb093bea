import { latest, type KubeObject } from '../../kube';
import { requiredValue, type Failure, type Query } from '../../snapshot/query';
import type { Asked, Clock, Reading, Source } from '../../snapshot/source';
import { joinDamage } from './damage';
import type { Contents } from './format';
import type { InputPart, PartReading } from './input-part';
import { LooseObjects } from './loose-objects';
import { describeMissing } from './missing-input';
import { newestTime } from './observed-at';
import { printedAt } from './paste/describe/output';
import { objectsOfPastes } from './paste/objects';

/** The time of input that has ages and no date. Any time will do. */
const FLOATING_NOW = Date.UTC(2020, 0, 1);

const savedPart = (saved: Source): InputPart => ({
  read: (query) => saved.read(query).then((reading) => ({ ...reading, isComplete: !reading.failure })),
});

function clockOf(contents: Contents[], objects: KubeObject[]): Clock | undefined {
  const saved = contents.flatMap(({ saved }) => saved?.clock() ?? []);
  const now = latest([
    newestTime(objects),
    ...contents.map(({ collection, paste }) => collection?.now ?? (paste && printedAt(paste.outputs))),
    ...saved.map((clock) => (clock.floating ? undefined : clock.now)),
  ]);
  if (now !== undefined) return { now };
  return contents.some(({ paste }) => paste) ? { now: FLOATING_NOW, floating: true } : saved[0];
}

/** All that the inputs hold, as one source. A reading is complete if any part of them proves it to be. */
export class FilesSource implements Source {
  readonly asked?: Asked;
  private readonly observedAt?: Clock;
  /** The namespace that the input is about. */
  private readonly home?: string;
  private readonly loose: LooseObjects;
  private readonly parts: InputPart[];
  /** What damaged loose files held is unknown, so they may have held anything. */
  private readonly lost: string[];

  constructor(
    contents: Contents[],
    private readonly tool: string,
    readonly close: () => void,
  ) {
    const objects = contents.flatMap(({ objects = [] }) => objects);
    const pastes = contents.flatMap(({ paste }) => paste ?? []);
    const saved = contents.flatMap(({ saved }) => saved ?? []);
    const described = pastes.flatMap(({ outputs }) => outputs.map(({ fields }) => fields.get('Namespace')));
    this.observedAt = clockOf(contents, objects);
    this.home = [...objects.map(({ metadata }) => metadata.namespace), ...described].find(Boolean);
    const now = this.observedAt?.now ?? FLOATING_NOW;
    this.loose = new LooseObjects(objects, objectsOfPastes(pastes, now, this.home), now);
    this.parts = [...saved.map(savedPart), ...contents.flatMap(({ collection }) => collection ?? []), this.loose];
    this.lost = contents.flatMap(({ damage = [] }) => damage);
    this.asked = saved.length === 1 ? saved[0]?.asked : undefined;
  }

  clock(): Clock | undefined {
    return this.observedAt;
  }

  async read(query: Query): Promise<Reading> {
    const readings = await Promise.all(this.parts.map((part) => part.read(query)));
    const objects = readings.flatMap((reading) => reading.objects);
    const isComplete =
      readings.some((reading) => reading.isComplete) || (query.name !== undefined && objects.length > 0);
    return isComplete ? { objects } : { objects, failure: this.failureOf(query, readings) };
  }

  private failureOf(query: Query, readings: PartReading[]): Failure {
    const damage = joinDamage(readings.map((reading) => reading.damage)) ?? joinDamage(this.lost);
    if (damage !== undefined) return { reason: 'unreadable', message: damage };
    const recorded = readings.find(({ failure }) => failure && failure.reason !== 'not-collected')?.failure;
    const about = requiredValue(query, 'involvedObject.name');
    const available = {
      hasSome: readings.some(({ objects }) => objects.length > 0),
      isCollected: readings.some(({ isCollected }) => isCollected),
      about: about === undefined ? undefined : this.loose.find(query.namespace, about),
      home: this.home,
    };
    return recorded ?? { reason: 'not-collected', message: describeMissing(query, available, this.tool) };
  }
}
