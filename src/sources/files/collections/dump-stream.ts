import { isKind } from '../../../kube/kinds';
import { isRecord } from '../../../kube/objects/shape';
import { chunksOf } from '../bytes';
import { countLines } from '../documents';
import { itemsOf, keepItem } from '../objects';
import { newestTime } from '../present';
import { Collection, type Shelf } from './collection';
import { LOG_END, LOG_START, tailOfDumped } from './logs';
import { fileOf } from './object-file';

/** Takes the logs out of what `kubectl cluster-info dump` prints. The other lines keep their numbers. */
export function withoutLogs(text: string, label: string): { rest: string; logs: Shelf[] } {
  const logs: Shelf[] = [];
  const starts = new RegExp(LOG_START, 'gm');
  let [rest, from] = ['', 0];
  for (let start = starts.exec(text); start; start = starts.exec(text)) {
    const [marker, container = '', namespace, pod = ''] = start;
    const endMarker = LOG_END + marker.slice(marker.indexOf('container ') + 'container '.length);
    const found = text.indexOf(endMarker, start.index);
    const end = found < 0 ? text.length : found + endMarker.length;
    const log = text.slice(start.index, end);
    const lines = (): Promise<string[]> => tailOfDumped(chunksOf(Buffer.from(log)), container);
    logs.push({ kind: 'PodLog', namespace, name: `${pod}/${container}`, label, lines });
    rest += text.slice(from, start.index) + '\n'.repeat(countLines(log));
    from = starts.lastIndex = end;
  }
  return { rest: rest + text.slice(from).replace(/^Cluster info dumped to .*$/m, ''), logs };
}

const listedKind = (value: unknown): string | undefined =>
  isRecord(value) ? /^(\w+)List$/.exec(String(value.kind))?.[1] : undefined;

/** A dump prints the nodes, and then the same lists for each namespace in turn. Undefined for other documents. */
export function openDumpStream(
  values: unknown[],
  logs: Shelf[],
  label: string,
  isWhole: boolean,
): Collection | undefined {
  const kinds = values.map(listedKind);
  if (kinds[0] !== 'Node' || values.length < 2 || kinds.includes(undefined)) return undefined;
  const lists = values.map((value, at) => ({
    kind: kinds[at] ?? '',
    objects: itemsOf(value).flatMap((item) => keepItem(item)),
  }));
  const groups: (typeof lists)[] = [];
  for (const list of lists) {
    if (groups.length < 2 || list.kind === kinds[1]) groups.push([]);
    groups.at(-1)?.push(list);
  }
  // An empty list does not name its namespace, but another list of its group may.
  const names = groups.map((group) => [
    ...new Set(group.flatMap(({ objects }) => objects.map(({ metadata }) => metadata.namespace))),
  ]);
  if (names.some(({ length }) => length > 1)) return undefined;
  const shelves = groups.flatMap((group, at) =>
    group.flatMap(({ kind, objects }): Shelf[] => {
      const namespace = names[at]?.[0];
      return isKind(kind) && (at === 0 || namespace)
        ? [{ kind, namespace, label, open: () => Promise.resolve(fileOf(objects)) }]
        : [];
    }),
  );
  // Only --all-namespaces takes in kube-public and kube-node-lease, which are empty.
  const hasAll = isWhole && groups.length > 4 && names.slice(1).filter(({ length }) => length === 0).length >= 2;
  const namespaces = (): Promise<string[] | undefined> =>
    Promise.resolve(hasAll ? names.flat().filter((name) => name !== undefined) : undefined);
  return new Collection([...shelves, ...logs], { namespaces }, newestTime(lists.flatMap(({ objects }) => objects)));
}
