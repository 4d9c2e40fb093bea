import type { KubeObject } from '../../kube/kinds';
import { latest } from '../../kube/time';
import type { Failure, Query } from '../../snapshot/query';
import type { Asked, Clock, Reading, Source } from '../../snapshot/source';
import { demanded, lacking } from './lacking';
import type { Contents } from './loose';
import { joinDamage, type Answer, type Part } from './part';
import { presentOf } from './paste/sheet';
import { toldBy } from './paste/told';
import { Pool } from './pool';
import { newestTime } from './present';

/** The present of input that has ages and no date. Any time will do. */
const FLOATING_NOW = Date.UTC(2020, 0, 1);

const partOf = (saved: Source): Part => ({
  read: (query) => saved.read(query).then((reading) => ({ ...reading, isComplete: !reading.failure })),
});

function clockOf(contents: Contents[], objects: KubeObject[]): Clock | undefined {
  const saved = contents.flatMap((one) => one.saved?.clock() ?? []);
  const now = latest([
    newestTime(objects),
    ...contents.map(({ collection, paste }) => collection?.now ?? (paste && presentOf(paste.sheets))),
    ...saved.map((clock) => (clock.floating ? undefined : clock.now)),
  ]);
  if (now !== undefined) return { now };
  return contents.some(({ paste }) => paste) ? { now: FLOATING_NOW, floating: true } : saved[0];
}

/** All that the inputs hold, as one source. A reading is complete if any part of them proves it to be. */
export class Combined implements Source {
  readonly asked?: Asked;
  private readonly present?: Clock;
  private readonly home?: string;
  private readonly pool: Pool;
  private readonly parts: Part[];
  /** What damaged loose files held is unknown, so they may have held anything. */
  private readonly lost: string[];

  constructor(
    contents: Contents[],
    private readonly tool: string,
    readonly close: () => void,
  ) {
    const objects = contents.flatMap((one) => one.objects ?? []);
    const pastes = contents.flatMap(({ paste }) => paste ?? []);
    const saved = contents.flatMap((one) => one.saved ?? []);
    const described = pastes.flatMap(({ sheets }) => sheets.map(({ fields }) => fields.get('Namespace')));
    this.present = clockOf(contents, objects);
    this.home = [...objects.map(({ metadata }) => metadata.namespace), ...described].find(Boolean);
    const now = this.present?.now ?? FLOATING_NOW;
    const told = pastes.map((paste) => toldBy(paste, presentOf(paste.sheets) ?? now, this.home));
    this.pool = new Pool(objects, told, now);
    this.parts = [...saved.map(partOf), ...contents.flatMap(({ collection }) => collection ?? []), this.pool];
    this.lost = contents.flatMap(({ damage = [] }) => damage);
    this.asked = saved.length === 1 ? saved[0]?.asked : undefined;
  }

  clock(): Clock | undefined {
    return this.present;
  }

  async read(query: Query): Promise<Reading> {
    const answers = await Promise.all(this.parts.map((part) => part.read(query)));
    const objects = answers.flatMap((answer) => answer.objects);
    const isComplete = answers.some((answer) => answer.isComplete) || (query.name !== undefined && objects.length > 0);
    return isComplete ? { objects } : { objects, failure: this.failureOf(query, answers) };
  }

  private failureOf(query: Query, answers: Answer[]): Failure {
    const damage = joinDamage(answers.map((answer) => answer.damage)) ?? joinDamage(this.lost);
    if (damage !== undefined) return { reason: 'unreadable', message: damage };
    const recorded = answers.find(({ failure }) => failure && failure.reason !== 'not-collected')?.failure;
    const about = demanded(query, 'involvedObject.name');
    const holdings = {
      hasSome: answers.some(({ objects }) => objects.length > 0),
      isCollected: answers.some(({ isCollected }) => isCollected),
      about: about === undefined ? undefined : this.pool.find(query.namespace, about),
      home: this.home,
    };
    return recorded ?? { reason: 'not-collected', message: lacking(query, holdings, this.tool) };
  }
}
