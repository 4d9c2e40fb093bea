import { EXPLANATIONS } from '../causes/catalogue';
import { TYPES } from '../client/names';
import { COMMANDS, type CommandId } from '../commands';
import { kindNamed, type Kind } from '../kube';
import { FORMATS } from '../render';
import { openCluster } from '../sources/cluster';
import { loadKubeconfig } from '../sources/cluster/auth/kubeconfig';
import type { ConnectionFlags } from '../sources/cluster/flags';
import { normalise, type FlagTable } from './argv';
import { flagsOf } from './plugin-command';

/** Cobra's directives: the last line of the reply. */
const [FILES, NO_FILES] = [':0', ':4'];
const TAKES_FILE = /^(from|save|filename|expect|kubeconfig|certificate-authority|client-(certificate|key)|cache-dir)$/;
const MAX_NAMES = 2000;

/** What has been typed before the word that is being completed. */
interface Typed {
  options: ConnectionFlags & Record<string, unknown>;
  words: string[];
}

function parse(argv: string[], flags: FlagTable): Typed {
  const normalised = normalise(argv, flags);
  const end = normalised.indexOf('--');
  const options: Typed['options'] = {};
  for (const word of normalised.slice(0, end)) {
    const [, name = '', value] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    options[name] = flags[name]?.multiple ? [options[name] ?? [], value].flat() : (value ?? true);
  }
  return { options, words: normalised.slice(end + 1) };
}

async function namesOf(kind: Kind, { options }: Typed): Promise<string[]> {
  if (options.from) return [];
  const source = await openCluster({ ...options, 'request-timeout': '2s' });
  try {
    const isClusterWide = kind === 'Node' || kind === 'Namespace' || options['all-namespaces'] === true;
    const { objects } = await source.read({
      kind,
      namespace: isClusterWide ? undefined : source.namespace,
      limit: MAX_NAMES,
    });
    return objects.map(({ metadata }) => metadata.name);
  } finally {
    source.close();
  }
}

function valuesOf(flag: string, typed: Typed): string[] | Promise<string[]> {
  if (flag === 'namespace') return namesOf('Namespace', typed);
  if (flag === 'output') return [...FORMATS];
  if (flag !== 'context' && flag !== 'cluster' && flag !== 'user') return [];
  return [...loadKubeconfig(typed.options.kubeconfig, process.env)[`${flag}s`].keys()];
}

async function subjectsFor(partial: string, typed: Typed, aboutNodes: boolean): Promise<string[]> {
  if (typed.options.explain) return EXPLANATIONS.map(({ code }) => code);
  const type = partial.includes('/') ? partial.slice(0, partial.indexOf('/')) : undefined;
  const kind = aboutNodes ? 'Node' : kindNamed(type ?? typed.words[0] ?? '');
  if (type !== undefined)
    return kind && kind !== 'Secret' ? (await namesOf(kind, typed)).map((name) => `${type}/${name}`) : [];
  const types = aboutNodes || typed.words.length > 0 ? [] : TYPES;
  const names = kind === 'Secret' ? [] : await namesOf(kind ?? 'Pod', typed).catch(() => []);
  return [...names.filter((name) => !typed.words.includes(name)), ...types];
}

/** The reply that `kubectl_complete-*` owes to `kubectl __complete`. The last word is the one being typed. */
export async function completions(id: CommandId, argv: string[]): Promise<string[]> {
  const flags = flagsOf(COMMANDS[id]);
  const [before, last] = [argv.slice(0, -1), argv.at(-1) ?? ''];
  const optionOf = (word = ''): string | undefined =>
    Object.entries(flags).find(
      ([name, { type, char }]) => type === 'option' && (word === `--${name}` || (char && word === `-${char}`)),
    )?.[0];
  const [, attachedTo, attached] = /^(-[^=]+)=(.*)$/s.exec(last) ?? [];
  const flag = optionOf(attachedTo ?? before.at(-1));
  const partial = attached ?? last;
  if (flag !== undefined && TAKES_FILE.test(flag)) return [FILES];
  const typed = parse(flag !== undefined && attachedTo === undefined ? before.slice(0, -1) : before, flags);
  const candidates =
    flag !== undefined
      ? await valuesOf(flag, typed)
      : last.startsWith('-')
        ? Object.keys(flags).flatMap((name) => (flags[name]?.hidden ? [] : `--${name}`))
        : await subjectsFor(partial, typed, id.startsWith('node-'));
  return [
    ...candidates.filter((candidate) => candidate.startsWith(partial) && /^[^\p{Cc}]+$/u.test(candidate)),
    NO_FILES,
  ];
}
