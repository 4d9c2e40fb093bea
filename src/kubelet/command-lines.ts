import type { KubeletConfigSource } from '../kube';
import { compareText } from '../model/refs';
import { emptyCommandLine, type KubeletArguments, type Word } from './arguments';
import { parseFlagValue } from './flag-values';
import { definitionOfFlag, flagDefaultOf, NEWEST, type Definition } from './table';
import { isSame, type Values } from './values';

/** A kubelet's arguments. Where they are `whole`, a flag that is not among them is not given. */
export interface WrittenArguments {
  words: Word[];
  whole: boolean;
}

const wordsOf = ({ args = [], file }: KubeletConfigSource): Word[] => args.map((text) => ({ text, source: file }));

export const writtenIn = (source: KubeletConfigSource): WrittenArguments => ({
  words: wordsOf(source),
  whole: !source.excerpt,
});

/** As systemd reads them: the unit, its drop-ins by name, and then the environment files, which beat them all. */
function inSystemdOrder(sources: KubeletConfigSource[]): KubeletConfigSource[] {
  const rank = ({ format, file }: KubeletConfigSource): number =>
    format === 'environment' ? 2 : Number(file.endsWith('.conf'));
  return sources
    .filter(({ format }) => format === 'unit' || format === 'environment')
    .sort((a, b) => rank(a) - rank(b) || compareText(a.file, b.file));
}

/** `$NAME` as a word of its own gives that variable's words; `${NAME}` gives its text, always as one word. */
function expandUnit(sources: KubeletConfigSource[]): WrittenArguments {
  const variables = new Map<string, Word[]>();
  for (const { environment = {}, file: source } of sources) {
    for (const [name, texts] of Object.entries(environment)) {
      variables.set(
        name,
        texts.map((text) => ({ text, source })),
      );
    }
  }
  const unit = sources.findLast(({ args }) => args);
  const unused = new Set(variables.keys());
  const use = (name: string): Word[] | undefined => (unused.delete(name), variables.get(name));
  let whole = unit !== undefined;
  const words = (unit ? wordsOf(unit) : []).flatMap((word) => {
    const [, spread, single] = /^\$(?:(\w+)|\{(\w+)\})$/.exec(word.text) ?? [];
    const own = spread ?? single;
    if (own !== undefined && !variables.has(own)) whole = false;
    if (own !== undefined && (spread || !variables.has(own))) return use(own) ?? [];
    const inline = (all: string, name: string): string =>
      use(name)
        ?.map(({ text }) => text)
        .join(' ') ?? all;
    return { ...word, text: word.text.replace(/\$\{(\w{1,200})\}/g, inline) };
  });
  // With no ExecStart that names them, variables that hold flags come in kubeadm's order: the extra ones last.
  const isExtra = (name: string): number => Number(name.includes('EXTRA'));
  const loose = [...unused]
    .sort((a, b) => isExtra(a) - isExtra(b))
    .map((name) => variables.get(name) ?? [])
    .filter(([first]) => /^["'“]?[-\u2010-\u2015]/.test(first?.text ?? ''))
    .flat();
  const isUsed = words.length > 0;
  return { words: isUsed && whole ? words : [...words, ...loose], whole: isUsed && whole };
}

/** The arguments that the files declare, as opposed to those of a running process. */
export function declaredIn(sources: KubeletConfigSource[]): WrittenArguments | undefined {
  const systemd = inSystemdOrder(sources);
  const parts = [
    ...(systemd.length > 0 ? [expandUnit(systemd)] : []),
    ...sources.filter(({ format }) => format === 'arguments' || format === 'node-config').map(writtenIn),
  ];
  const words = parts.flatMap((part) => part.words);
  return parts.length === 0 ? undefined : { words, whole: parts.some(({ whole }) => whole) };
}

/** What a kubelet logged of its flags. */
export interface LoggedFlags {
  /** Every flag's value, given or not. */
  all: Values;
  /** Those that differ from their default, and so were given. */
  line: KubeletArguments;
}

function mayBeDefault(definition: Definition, value: unknown, minor: number | undefined): boolean {
  const versions = minor === undefined ? [8, 10, 24, 26, NEWEST, Infinity] : [minor];
  return (
    definition.default === null ||
    versions.some((version) => isSame(definition.key, value, flagDefaultOf(definition, version)))
  );
}

/** Lists are printed in brackets, and taints as Go's own structures, which are left unread. */
export function readLogged(flags: Map<string, string>, source: string, minor: number | undefined): LoggedFlags {
  const logged: LoggedFlags = { all: new Map(), line: emptyCommandLine() };
  for (const [name, text] of flags) {
    const definition = definitionOfFlag(name);
    if (!definition || definition.secret) continue;
    const { value } = parseFlagValue(definition.type, definition.type === 'list' ? text.replace(/^\[|\]$/g, '') : text);
    if (value === undefined) continue;
    const isDefault = mayBeDefault(definition, value, minor);
    logged.all.set(definition.key, { value, origin: isDefault ? 'default' : 'flag', source });
    if (isDefault) continue;
    logged.line.given.set(definition, source);
    logged.line.values.set(definition.key, { value, origin: 'flag', source });
  }
  return logged;
}
