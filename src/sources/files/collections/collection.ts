import { groupBy } from '../../../kube/group-by';
import { KINDS, isApiObject, prune, type Kind, type KubeObject } from '../../../kube/kinds';
import { parseSelector } from '../../../kube/selectors';
import { matcherOf, parseField, type Query } from '../../../snapshot/query';
import { problemOf } from '../bytes';
import { demanded } from '../lacking';
import { joinDamage, type Answer, type Part } from '../part';
import type { Place } from './layouts';
import type { ObjectFile } from './object-file';

/** A file of a collection. It is opened when a question first needs it. */
export interface Shelf extends Pick<Place, 'kind' | 'namespace' | 'name'> {
  label: string;
  /** For a file of objects. */
  open?(): Promise<ObjectFile>;
  /** For a log. A dump has one for all the containers of a pod. */
  lines?(container: string): Promise<string[]>;
}

/** What only one layout can know. */
export interface Proofs {
  /** Every namespace of the cluster, where the input shows that it left none out. */
  namespaces(collection: Collection): Promise<string[] | undefined>;
  /** Whether these objects, which have a file each, are all of their kind. */
  areAll?(kind: Kind, count: number): Promise<boolean>;
}

/** Words that the text of every matching object has. */
function wordsOf({ name, fields = [], labels = '' }: Query): string[] {
  const values = fields.map(parseField).flatMap(({ value, negated }) => (negated ? [] : value));
  const terms = parseSelector(labels)?.matchExpressions ?? [];
  const labelled = terms.flatMap(({ operator, values = [] }) =>
    operator === 'In' && values.length === 1 ? values : [],
  );
  return [name ?? '', ...values, ...labelled].filter((word) => /^[\w.-]+$/.test(word));
}

const joined = (answers: Answer[]): Omit<Answer, 'isComplete'> => ({
  objects: answers.flatMap(({ objects }) => objects),
  damage: joinDamage(answers.map(({ damage }) => damage)),
});

/** A must-gather, a dump or a support bundle: files in known places, of which only the needed ones are parsed. */
export class Collection implements Part {
  private readonly shelves = new Map<Kind, Map<string | undefined, Shelf[]>>();

  constructor(
    shelves: Shelf[],
    private readonly proofs: Proofs,
    readonly now: number | undefined,
  ) {
    for (const [kind, own] of groupBy(shelves, ({ kind }) => kind))
      this.shelves.set(
        kind,
        groupBy(own, ({ namespace }) => namespace),
      );
  }

  async read(query: Query): Promise<Answer> {
    const { kind, namespace } = query;
    const byNamespace = this.shelves.get(kind) ?? new Map<string | undefined, Shelf[]>();
    if (!isApiObject(kind)) return this.readLog(query, byNamespace.get(namespace) ?? []);
    const scopes = namespace === undefined ? [...byNamespace.keys()] : [namespace, undefined];
    const answers = await Promise.all(scopes.map((scope) => this.readScope(query, byNamespace.get(scope) ?? [])));
    const covered = new Set(scopes.filter((_, at) => answers[at]?.isComplete));
    const { objects, damage } = joined(answers);
    const needed = namespace === undefined && KINDS[kind].namespaced ? await this.proofs.namespaces(this) : [namespace];
    const isComplete = covered.has(undefined) || (needed?.every((one) => covered.has(one)) ?? false);
    return { objects: objects.filter(matcherOf(query)), damage, isComplete, isCollected: covered.size > 0 };
  }

  /** A list comes first. The file of one object counts where no list has that object. */
  private async readScope(query: Query, shelves: Shelf[]): Promise<Answer> {
    const words = wordsOf(query);
    const select = async (shelf: Shelf): Promise<Answer & { file?: ObjectFile }> => {
      try {
        const file = await shelf.open?.();
        const { objects = [], damage } = file?.select(words) ?? {};
        return { objects, damage, file, isComplete: damage === undefined && !file?.isBlank };
      } catch (error) {
        return { objects: [], damage: problemOf(shelf.label, error), isComplete: false };
      }
    };
    const lists = await Promise.all(shelves.filter(({ name }) => name === undefined).map(select));
    const own = shelves.filter(({ name }) => name !== undefined);
    const listed =
      own.length === 0 ? [] : lists.flatMap(({ isComplete, file }) => (isComplete && file ? [file.names()] : []));
    const unlisted = own.filter(({ name = '' }) => !listed.some((names) => names.has(name)));
    const wanted =
      query.kind === 'AppliedClusterResourceQuota' ? undefined : (query.name ?? demanded(query, 'metadata.name'));
    const singles = await Promise.all(unlisted.filter(({ name }) => (wanted ?? name) === name).map(select));
    // An empty list beside the files of its objects was not collected properly.
    const isListed =
      own.length === 0 ? lists.some(({ isComplete }) => isComplete) : listed.some(({ size }) => size > 0);
    const isAll =
      isListed || (wanted === undefined && own.length > 0 && (await this.proofs.areAll?.(query.kind, own.length)));
    return {
      ...joined([...singles, ...lists]),
      isComplete: isAll === true && singles.every(({ isComplete }) => isComplete),
    };
  }

  private async readLog({ kind, namespace, name = '' }: Query, shelves: Shelf[]): Promise<Answer> {
    const [pod, container = '', previous] = name.split('/');
    const shelf = shelves.find((one) => one.name === name || (one.name === pod && previous === undefined));
    try {
      const lines = await shelf?.lines?.(container);
      // A collector leaves an empty file where its request failed.
      const objects: KubeObject[] = lines?.length ? [prune(kind, { metadata: { name, namespace }, lines })] : [];
      return { objects, isComplete: objects.length > 0 };
    } catch (error) {
      return { objects: [], isComplete: false, damage: problemOf(shelf?.label ?? name, error) };
    }
  }
}
