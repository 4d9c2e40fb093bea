import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve, sep } from 'node:path';
import { NoAnswerError } from '../../../errors';
import { isRecord, textMap } from '../../../kube';
import { listOrEmpty, mapOf, name, objectOrEmpty, record, text, texts } from '../../../kube/objects/shape';
import type { Infer, Shape } from '../../../kube/objects/shape';
import { parseYaml } from '../../../kube/yaml';
import { decode } from '../../decode';
import { errorCode } from '../http/errors';

/** To Go an empty string is no value. */
const nonEmpty: Shape<string | undefined> = (value) => (value === '' ? undefined : text(value));
const isTrue: Shape<boolean> = (value) => name(value) === 'true';

const cluster = objectOrEmpty({
  server: nonEmpty,
  'certificate-authority': nonEmpty,
  'certificate-authority-data': nonEmpty,
  'insecure-skip-tls-verify': isTrue,
  'tls-server-name': nonEmpty,
  'proxy-url': nonEmpty,
  'disable-compression': isTrue,
  extensions: listOrEmpty(record({ name, extension: (value: unknown) => value })),
});
export type ClusterEntry = Infer<typeof cluster>;

const exec = record({
  apiVersion: name,
  command: name,
  args: listOrEmpty(text),
  env: listOrEmpty(record({ name, value: name })),
  installHint: nonEmpty,
  interactiveMode: nonEmpty,
  provideClusterInfo: isTrue,
});
export type Exec = Infer<typeof exec>;

const user = objectOrEmpty({
  token: nonEmpty,
  tokenFile: nonEmpty,
  username: nonEmpty,
  password: nonEmpty,
  'client-certificate': nonEmpty,
  'client-certificate-data': nonEmpty,
  'client-key': nonEmpty,
  'client-key-data': nonEmpty,
  as: nonEmpty,
  'as-uid': nonEmpty,
  'as-groups': texts,
  'as-user-extra': mapOf(texts),
  'auth-provider': record({ name, config: textMap }),
  exec,
});
export type User = Infer<typeof user>;

const context = objectOrEmpty({ cluster: nonEmpty, user: nonEmpty, namespace: nonEmpty });

const file = objectOrEmpty({
  'current-context': nonEmpty,
  clusters: listOrEmpty(record({ name, cluster })),
  users: listOrEmpty(record({ name, user })),
  contexts: listOrEmpty(record({ name, context })),
});
type KubeconfigFile = Infer<typeof file>;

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
    if (errorCode(error) === 'ENOENT') return undefined;
    throw new NoAnswerError(`Cannot read the kubeconfig ${path} (${errorCode(error)}).`);
  }
}

/** The parser's own message is not passed on: it quotes the text, which may be a credential. */
function parse(content: string, path: string): KubeconfigFile {
  const { documents: [document] = [], error } = parseYaml(content, true);
  if (error) throw new NoAnswerError(`The kubeconfig ${path} is not valid YAML (line ${error.line}).`);
  const isList = (value: unknown): boolean => value == null || Array.isArray(value);
  const fields = document ?? {};
  const isConfig = isRecord(fields) && (fields.kind ?? 'Config') === 'Config';
  if (!isConfig || ![fields.clusters, fields.users, fields.contexts].every(isList))
    throw new NoAnswerError(`${path} is not a kubeconfig.`);
  return file(fields);
}

function add(
  merged: Kubeconfig,
  { clusters, users, contexts, 'current-context': current }: KubeconfigFile,
  path: string,
): void {
  const absolute = (other: string | undefined): string | undefined => other && resolve(dirname(path), other);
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
    'certificate-authority': absolute(entry.cluster['certificate-authority']),
  }));
  addAll(merged.users, users, ({ name: userName, user: { exec: plugin, ...entry } }) => ({
    ...entry,
    name: userName,
    path,
    tokenFile: absolute(entry.tokenFile),
    'client-certificate': absolute(entry['client-certificate']),
    'client-key': absolute(entry['client-key']),
    exec: plugin?.command.includes(sep) ? { ...plugin, command: resolve(dirname(path), plugin.command) } : plugin,
  }));
}
