import { KINDS, isApiObject, isWorkloadKind, type Kind, type KubeObject } from '../../kube/kinds';
import { describeQuery, parseField, type Query } from '../../snapshot/query';
import { shellQuote } from '../../text/command-line';
import { UNNAMED } from './paste/identity';

/** The value that a query demands of a field. */
export const demanded = ({ fields = [] }: Query, path: string): string | undefined =>
  fields.map(parseField).find((term) => term.path === path && !term.negated)?.value;

/** What the input has of what was asked for. */
export interface Holdings {
  /** Some objects match. */
  hasSome: boolean;
  /** Some namespaces were collected whole. */
  isCollected: boolean;
  /** For a question about events, the object that they would be about. */
  about?: KubeObject;
  /** The namespace that the input is about. */
  home?: string;
}

/** What is missing, and the words of the command that prints it. */
type Remedy = [lack: string, words?: string[]];

/** Of these `describe` tells enough, and their events too. */
const DESCRIBED: Kind[] = [
  'Node',
  'ResourceQuota',
  'LimitRange',
  'PersistentVolumeClaim',
  'PersistentVolume',
  'StorageClass',
  'Namespace',
];

const isSubject = (kind: Kind): boolean => kind === 'Pod' || isWorkloadKind(kind);
const scopeOf = ({ kind, namespace }: Query): string[] =>
  namespace ? ['-n', namespace] : KINDS[kind].namespaced ? ['-A'] : [];

function ofEvents(query: Query, name: string, { hasSome, about }: Holdings): Remedy {
  if (name === UNNAMED)
    return ['does not say which object its events are about', ['describe', about?.kind.toLowerCase() ?? 'pods']];
  const lack = `${hasSome ? 'may lack some' : 'lacks the'} events of ${name}`;
  if (!about?.partial) return [lack, hasSome ? undefined : ['get', 'events', ...scopeOf(query), '-o', 'yaml']];
  return [
    lack,
    ['describe', about.kind.toLowerCase(), name, ...scopeOf({ kind: about.kind, namespace: about.metadata.namespace })],
  ];
}

function printing(query: Query, ...words: string[]): string[] {
  const isDescribed = DESCRIBED.includes(query.kind) || isSubject(query.kind);
  return isDescribed ? ['describe', ...words, ...scopeOf(query)] : ['get', ...words, ...scopeOf(query), '-o', 'yaml'];
}

/** A workload's look-ups differ in their labels, and one command answers them all. */
function ofSubjects({ kind, namespace, labels }: Query, { hasSome, home }: Holdings): Remedy {
  const isNeeded = !hasSome && (kind === 'Pod' || Boolean(labels));
  const wanted = { kind, namespace: namespace ?? home };
  if (isNeeded) return [`may lack ${describeQuery(wanted)}`, printing(wanted, KINDS[kind].resource)];
  return [`may not hold every pod and workload${namespace ? ` in ${namespace}` : ''}`];
}

function ofList(query: Query, holdings: Holdings): Remedy {
  const { kind, namespace, labels } = query;
  const node = demanded(query, 'spec.nodeName');
  if (holdings.isCollected) return ['holds only some namespaces'];
  if (node !== undefined) {
    const words = ['get', 'pods', '-A', '--field-selector', `spec.nodeName=${node}`, '-o', 'yaml'];
    return [`may lack some pods on ${node}`, words];
  }
  if (isSubject(kind)) return ofSubjects(query, holdings);
  const what = `${describeQuery({ kind, namespace })}${labels ? ` with ${labels}` : ''}`;
  if (holdings.hasSome) return [`may lack some ${what}`];
  return [`lacks the ${what}`, printing(query, KINDS[kind].resource, ...(labels ? ['-l', labels] : []))];
}

function remedyOf(query: Query, holdings: Holdings): Remedy {
  const { kind, name } = query;
  const about = demanded(query, 'involvedObject.name');
  const lack = `lacks ${describeQuery(query)}`;
  if (kind === 'NodeConfigz' && name) return [lack, ['get', '--raw', `/api/v1/nodes/${name}/proxy/configz`]];
  if (!isApiObject(kind) || kind === 'Secret') return [lack];
  if (about !== undefined) return ofEvents(query, about, holdings);
  return name === undefined ? ofList(query, holdings) : [lack, printing(query, kind.toLowerCase(), name)];
}

/** One sentence that says what the input lacks and how to add it. Related queries get the same one. */
export function lacking(query: Query, holdings: Holdings, tool: string): string {
  const [lack, words] = remedyOf(query, holdings);
  return `The input ${lack}${words ? `; add the output of "${[tool, ...words].map(shellQuote).join(' ')}"` : ''}.`;
}
