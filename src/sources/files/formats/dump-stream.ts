import { isKind, isRecord, type KubeObject } from '../../../kube';
import { Collection, type CollectionFile } from '../collections/collection';
import { fileOf } from '../collections/object-file';
import type { TextFormat } from '../format';
import { documentItems, pruneItem } from '../objects';
import { newestTime } from '../observed-at';

const listedKind = (value: unknown): string | undefined =>
  isRecord(value) ? /^(\w+)List$/.exec(String(value.kind))?.[1] : undefined;

interface List {
  kind: string;
  objects: KubeObject[];
}

/** A dump prints the nodes, and then the same lists for each namespace in turn. Undefined for other documents. */
function groupsOf(values: unknown[]): List[][] | undefined {
  const kinds = values.map(listedKind);
  if (kinds[0] !== 'Node' || values.length < 2 || kinds.includes(undefined)) return undefined;
  const groups: List[][] = [];
  for (const [at, kind = ''] of kinds.entries()) {
    if (groups.length < 2 || kind === kinds[1]) groups.push([]);
    groups.at(-1)?.push({ kind, objects: documentItems(values[at]).flatMap((item) => pruneItem(item)) });
  }
  return groups;
}

/** An empty list does not name its namespace, but another list of its group may. */
const namespacesIn = (group: List[]): (string | undefined)[] => [
  ...new Set(group.flatMap(({ objects }) => objects.map(({ metadata }) => metadata.namespace))),
];

/** `kubectl cluster-info dump`, in one stream. */
export default {
  recognises: ({ parsed }) => groupsOf(parsed.values)?.every((group) => namespacesIn(group).length <= 1) ?? false,
  open({ parsed: { values, errors, logs = [] }, label }) {
    const groups = groupsOf(values) ?? [];
    const names = groups.map(namespacesIn);
    const files = groups.flatMap((group, at) =>
      group.flatMap(({ kind, objects }): CollectionFile[] => {
        const namespace = names[at]?.[0];
        return isKind(kind) && (at === 0 || namespace)
          ? [{ kind, namespace, label, open: () => Promise.resolve(fileOf(objects)) }]
          : [];
      }),
    );
    // Only --all-namespaces takes in kube-public and kube-node-lease, which are empty.
    const hasAll =
      errors.length === 0 && groups.length > 4 && names.slice(1).filter(({ length }) => length === 0).length >= 2;
    const namespaces = hasAll ? names.flat().filter((name) => name !== undefined) : undefined;
    const now = newestTime(groups.flat().flatMap(({ objects }) => objects));
    const collection = new Collection([...files, ...logs], { namespaces: () => Promise.resolve(namespaces) }, now);
    return [{ collection, damage: errors }];
  },
} satisfies TextFormat;
