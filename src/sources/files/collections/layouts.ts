import { isApiObject, kindNamed, KINDS, type Kind } from '../../../kube';

/** What a file is, by its path. */
export interface Place {
  layout: 'gather' | 'bundle' | 'dump';
  /** The path of the folder that holds the whole layout, with its final slash. */
  root: string;
  kind: Kind;
  namespace?: string;
  /** For the file of one object or log. Without it, the file lists its kind. */
  name?: string;
}

type Parts = Partial<Record<string, string>>;
type Row = [Place['layout'], string, (parts: Parts) => { kind: Kind | undefined; name?: string }];

function gathered({ group = '', resource = '', name }: Parts): { kind: Kind | undefined; name?: string } {
  if (resource === 'clusterresourcequotas') return { kind: 'AppliedClusterResourceQuota', name };
  return { kind: kindNamed(group === 'core' ? resource : `${resource}.${group}`), name };
}

/** `pvcs`, `storage-classes`, `replication-controllers` */
const bundled = ({ resource = '' }: Parts): { kind: Kind | undefined } => ({
  kind: kindNamed(resource.replaceAll('-', '').replace(/^(pvc?)s$/, '$1')),
});

const logOf = ({ pod, container, previous }: Parts): { kind: Kind; name: string } => ({
  kind: 'PodLog',
  name: [pod, container, previous].filter(Boolean).join('/'),
});

const DUMPED = 'pods|events|deployments|replicasets|daemonsets|replication-controllers|services';

/** A word in braces stands for one part of the path, and `.EXT` for JSON or YAML. */
const ROWS: Row[] = [
  ['gather', 'namespaces/{namespace}/pods/{name}/\\k<name>.EXT', ({ name }) => ({ kind: 'Pod', name })],
  [
    'gather',
    'namespaces/{namespace}/pods/{pod}/{container}/\\k<container>/logs/(?:current|(?<previous>previous))\\.log',
    logOf,
  ],
  ['gather', 'namespaces/{name}/\\k<name>.EXT', ({ name }) => ({ kind: 'Namespace', name })],
  ['gather', 'namespaces/{namespace}/{group}/{resource}(?:/{name})?.EXT', gathered],
  ['gather', 'cluster-scoped-resources/{group}/{resource}(?:/{name})?.EXT', gathered],
  ['gather', 'nodes/{name}/\\k<name>_logs_kubelet(?:\\.gz)?', ({ name }) => ({ kind: 'NodeJournal', name })],
  ['bundle', 'cluster-resources/pods/logs/{namespace}/{pod}/{container}(?:-(?<previous>previous))?\\.log', logOf],
  ['bundle', 'cluster-resources/{resource}(?:/{namespace})?\\.json', bundled],
  ['dump', `{namespace}/(?<resource>${DUMPED}).EXT`, bundled],
  ['dump', '{namespace}/{pod}/logs\\.txt', logOf],
  ['dump', '(?<resource>nodes).EXT', bundled],
];

const toPattern = (template: string): RegExp =>
  new RegExp(`(?<=^|/)${template.replace(/\{(\w+)\}/g, '(?<$1>[^/]+?)').replace('.EXT', '\\.(?:ya?ml|json)')}$`);

let patterns: RegExp[] | undefined;
const LONGEST_PATH = 4096;

/** A dump's paths are so plain that other folders have them too: `isDump` has the last word on those. */
export function placeOf(path: string): Place | undefined {
  if (path.length > LONGEST_PATH) return undefined;
  patterns ??= ROWS.map(([, template]) => toPattern(template));
  for (const [at, [layout, , read]] of ROWS.entries()) {
    const match = patterns[at]?.exec(path);
    if (!match) continue;
    const parts: Parts = match.groups ?? {};
    const { kind, name } = read(parts);
    if (!kind) return undefined;
    return {
      layout,
      root: path.slice(0, match.index),
      kind,
      name,
      namespace: KINDS[kind].namespaced ? parts.namespace : undefined,
    };
  }
  return undefined;
}

export const isTimestampFile = (path: string): boolean => /(^|\/)timestamp$/.test(path);

/** Whether most questions about the input need this file. A pod's own file repeats what its namespace's list has. */
export function isOftenNeeded(path: string): boolean {
  const place = placeOf(path);
  if (!place) return isTimestampFile(path);
  return isApiObject(place.kind) && !(place.kind === 'Pod' && place.name !== undefined);
}
