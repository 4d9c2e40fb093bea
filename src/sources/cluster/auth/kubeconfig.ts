import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve, sep } from 'node:path';
import { NoAnswerError } from '../../../errors';
import {
  isRecord,
  listOrEmpty,
  mapOf,
  name,
  objectOrEmpty,
  record,
  text,
  textMap,
  texts,
} from '../../../kube/objects/shape';
import type { Infer, Shape } from '../../../kube/objects/shape';
import { parseYaml } from '../../../kube/yaml';
import { decode } from '../../decode';

/** To Go an empty string is no value. */
const given: Shape<string | undefined> = (value) => (value === '' ? undefined : text(value));
const truth: Shape<boolean> = (value) => name(value) === 'true';

const cluster = objectOrEmpty({
  server: given,
  'certificate-authority': given,
  'certificate-authority-data': given,
  'insecure-skip-tls-verify': truth,
  'tls-server-name': given,
  'proxy-url': given,
  'disable-compression': truth,
  extensions: listOrEmpty(record({ name, extension: (value: unknown) => value })),
});
export type ClusterEntry = Infer<typeof cluster>;

const exec = record({
  apiVersion: name,
  command: name,
  args: listOrEmpty(text),
  env: listOrEmpty(record({ name, value: name })),
  installHint: given,
  interactiveMode: given,
  provideClusterInfo: truth,
});
export type Exec = Infer<typeof exec>;

const user = objectOrEmpty({
  token: given,
  tokenFile: given,
  username: given,
  password: given,
  'client-certificate': given,
  'client-certificate-data': given,
  'client-key': given,
  'client-key-data': given,
  as: given,
  'as-uid': given,
  'as-groups': texts,
  'as-user-extra': mapOf(texts),
  'auth-provider': record({ name, config: textMap }),
  exec,
});
export type User = Infer<typeof user>;

const context = objectOrEmpty({ cluster: given, user: given, namespace: given });

const file = objectOrEmpty({
  'current-context': given,
  clusters: listOrEmpty(record({ name, cluster })),
  users: listOrEmpty(record({ name, user })),
  contexts: listOrEmpty(record({ name, context })),
});
type File = Infer<typeof file>;

export interface Kubeconfig {
  /** The files that exist, of those that were looked for. */
  paths: string[];
  currentContext?: string;
  clusters: Map<string, ClusterEntry>;
  users: Map<string, User & { name: string; path: string }>;
  contexts: Map<string, Infer<typeof context>>;
}

export const emptyCluster = (): ClusterEntry => cluster({});

/**
 * Merges the files as client-go does: the first to give a value or a name wins, and a missing one is skipped.
 * client-node's own loader lets the last win, which would pick another cluster than kubectl's.
 */
export function loadKubeconfig(explicit: string | undefined, env: NodeJS.ProcessEnv): Kubeconfig {
  const merged: Kubeconfig = { paths: [], clusters: new Map(), users: new Map(), contexts: new Map() };
  const listed = env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : [join(env.HOME ?? homedir(), '.kube', 'config')];
  for (const path of new Set(explicit ? [explicit] : listed.filter(Boolean))) {
    const content = readIfThere(path);
    if (content === undefined && explicit) throw new NoAnswerError(`There is no kubeconfig at ${path}.`);
    if (content !== undefined) add(merged, parse(content, path), path);
  }
  return merged;
}

function readIfThere(path: string): string | undefined {
  try {
    return decode(readFileSync(path));
  } catch (error) {
    const { code = 'error' } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return undefined;
    throw new NoAnswerError(`Cannot read the kubeconfig ${path} (${code}).`);
  }
}

/** The parser's own message is not passed on: it quotes the text, which may be a credential. */
function parse(content: string, path: string): File {
  const { documents: [document] = [], error } = parseYaml(content, true);
  if (error) throw new NoAnswerError(`The kubeconfig ${path} is not valid YAML (line ${error.line}).`);
  const isList = (value: unknown): boolean => value == null || Array.isArray(value);
  const fields = document ?? {};
  if (
    !isRecord(fields) ||
    (fields.kind ?? 'Config') !== 'Config' ||
    ![fields.clusters, fields.users, fields.contexts].every(isList)
  ) {
    throw new NoAnswerError(`${path} is not a kubeconfig.`);
  }
  return file(fields);
}

function add(merged: Kubeconfig, { clusters, users, contexts, 'current-context': current }: File, path: string): void {
  const beside = (other: string | undefined): string | undefined => other && resolve(dirname(path), other);
  const addAll = <E extends { name: string }, V>(into: Map<string, V>, entries: E[], value: (entry: E) => V): void => {
    const seen = new Set<string>();
    for (const entry of entries) {
      if (seen.has(entry.name)) throw new NoAnswerError(`The kubeconfig ${path} has the name "${entry.name}" twice.`);
      seen.add(entry.name);
      if (!into.has(entry.name)) into.set(entry.name, value(entry));
    }
  };
  merged.paths.push(path);
  merged.currentContext ??= current;
  addAll(merged.contexts, contexts, (entry) => entry.context);
  addAll(merged.clusters, clusters, (entry) => ({
    ...entry.cluster,
    'certificate-authority': beside(entry.cluster['certificate-authority']),
  }));
  addAll(merged.users, users, ({ name: userName, user: { exec: plugin, ...entry } }) => ({
    ...entry,
    name: userName,
    path,
    tokenFile: beside(entry.tokenFile),
    'client-certificate': beside(entry['client-certificate']),
    'client-key': beside(entry['client-key']),
    exec: plugin?.command.includes(sep) ? { ...plugin, command: resolve(dirname(path), plugin.command) } : plugin,
  }));
}
