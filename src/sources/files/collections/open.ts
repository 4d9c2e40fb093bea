import { groupBy, latest, parseTime, type Kind } from '../../../kube';
import { textOf, type Member } from '../archives/tree';
import { gunzipped } from '../bytes';
import { describeDamage } from '../damage';
import { LIMITS } from '../limits';
import { newestTimeIn } from '../observed-at';
import { Collection, type CollectionFile, type Completeness } from './collection';
import { isTimestampFile, placeOf, type Place } from './layouts';
import { journalOf, tailOf, tailOfDumped } from './logs';
import { parseObjectFile, type ObjectFile } from './object-file';

type Placed = Place & { member: Member };

/** Nobody asks for these by name, so whoever has them all has asked for every namespace. */
const BUILT_IN = ['default', 'kube-system', 'kube-public'];
const ifAll = (namespaces: string[]): string[] | undefined =>
  BUILT_IN.every((name) => namespaces.includes(name)) ? namespaces : undefined;

/** For a look at a file that is optional. The question that needs it reports its damage. */
const textOrNothing = (member: Member): Promise<string> =>
  textOf(member).catch((error: unknown) => {
    describeDamage(member.label, error);
    return '';
  });

function collectionFileOf({ member, ...place }: Placed): CollectionFile {
  const { label } = member;
  if (place.kind === 'PodLog') {
    return {
      ...place,
      label,
      lines: (container) =>
        member.scan((chunks) => (place.layout === 'dump' ? tailOfDumped(chunks, container) : tailOf(chunks))),
    };
  }
  if (place.kind === 'NodeJournal') {
    const isPacked = member.path.endsWith('.gz');
    return {
      ...place,
      label,
      lines: () =>
        member.scan((chunks) => journalOf(isPacked ? gunzipped(chunks, label, LIMITS.freeArchiveBytes) : chunks)),
    };
  }
  let file: Promise<ObjectFile> | undefined;
  return { ...place, label, open: () => (file ??= textOf(member).then((text) => parseObjectFile(text, label, place))) };
}

/** Only a dump has `replication-controllers`. Else it has `nodes` beside folders that are named for their objects' namespace. */
async function isDump(files: Placed[]): Promise<boolean> {
  if (files.some(({ kind, member }) => kind === 'ReplicationController' && member.path.includes('-controllers.')))
    return true;
  const pods = files.filter(({ kind }) => kind === 'Pod');
  if (pods.length === 0 || !files.some(({ kind }) => kind === 'Node')) return false;
  const isAtHome = async ({ member, namespace }: Placed): Promise<boolean> =>
    (/\bnamespace"?: ?"?([a-z0-9-]+)/.exec(await textOrNothing(member))?.[1] ?? namespace) === namespace;
  return (await Promise.all(pods.map(isAtHome))).every(Boolean);
}

/** `oc adm inspect` gives each node a file, also when it is asked for one. The pools show how many there are. */
async function areAllNodes(pools: Placed[], count: number): Promise<boolean> {
  const texts = await Promise.all(pools.map(({ member }) => textOrNothing(member)));
  const counts = texts.flatMap((text) =>
    Array.from(text.matchAll(/ machineCount: (\d+)/g), ([, digits]) => Number(digits)),
  );
  return counts.length > 0 ? count >= counts.reduce((sum, inPool) => sum + inPool) : count > 1;
}

function completenessOf(files: Placed[]): Completeness {
  const of = (kind: Kind): Placed[] => files.filter((file) => file.kind === kind);
  return {
    async namespaces(collection) {
      if (files[0]?.layout === 'dump') return ifAll([...new Set(files.flatMap(({ namespace }) => namespace ?? []))]);
      if (!of('Namespace').some(({ name }) => name === undefined)) return undefined;
      const { objects, isComplete } = await collection.read({ kind: 'Namespace' });
      return isComplete ? ifAll(objects.map(({ metadata }) => metadata.name)) : undefined;
    },
    areAll: async (kind, count) => kind === 'Node' && (await areAllNodes(of('MachineConfigPool'), count)),
  };
}

/** `2024-10-24 14:45:15.249541038 +0000 UTC m=+99.368506539` */
function lastTimestamp(text: string): number | undefined {
  const times = text.matchAll(/^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)(?:\.\d+)? ([+-]\d\d)(\d\d) /gm);
  const [, day, time, hours, minutes] = [...times].at(-1) ?? [];
  return day && time && hours && minutes ? parseTime(`${day}T${time}${hours}:${minutes}`) : undefined;
}

async function collectedAt(files: Placed[], stamps: Member[]): Promise<number | undefined> {
  const stamped = latest(await Promise.all(stamps.map((member) => textOrNothing(member).then(lastTimestamp))));
  if (stamped !== undefined) return stamped;
  const dated = files.filter(({ kind }) => kind === 'Event' || kind === 'Node' || kind === 'Lease' || kind === 'Pod');
  return latest(await Promise.all(dated.map(({ member }) => textOrNothing(member).then(newestTimeIn))));
}

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

const isWithin = (roots: Set<string>, path: string): boolean =>
  roots.has('') || Array.from(path.matchAll(/\//g)).some(({ index }) => roots.has(path.slice(0, index + 1)));

/** The collections among the files of a folder or an archive, and the files that lie outside them. */
export async function openCollections(members: Member[]): Promise<{ collections: Collection[]; others: Member[] }> {
  const placed = members.flatMap((member) => {
    const place = placeOf(member.path);
    return place ? [{ ...place, member }] : [];
  });
  const stamps = members.filter(({ path }) => isTimestampFile(path));
  const roots = new Set<string>();
  const collections: Collection[] = [];
  // The dumps come last, since a must-gather can hold files that look like theirs.
  const ordered = placed.toSorted((a, b) => Number(a.layout === 'dump') - Number(b.layout === 'dump'));
  for (const files of groupBy(ordered, ({ layout, root }) => `${layout} ${root}`).values()) {
    const [{ layout, root }] = files;
    if (layout === 'dump' && (isWithin(roots, root) || !(await isDump(files)))) continue;
    const own = stamps.filter(({ path }) => layout === 'gather' && root.startsWith(folderOf(path)));
    collections.push(new Collection(files.map(collectionFileOf), completenessOf(files), await collectedAt(files, own)));
    // A must-gather starts at its outermost `timestamp`, and has a folder for each image below that.
    for (const folder of [root, ...own.map(({ path }) => folderOf(path))]) roots.add(folder);
  }
  return { collections, others: members.filter(({ path }) => !isWithin(roots, path)) };
}
