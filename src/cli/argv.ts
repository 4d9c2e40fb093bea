import { UsageError } from '../errors';
import { didYouMean, nearNames } from '../text/prose';

export type FlagTable = Record<string, { type: string; char?: string; multiple?: boolean; allowNo?: boolean }>;

export interface ParsedArgv {
  /** By the flag's long name. */
  values: Record<string, boolean | string | string[] | undefined>;
  words: string[];
}

/** Reads flags as kubectl does: the last value wins, and an empty one is none. */
export function parseArgv(argv: string[], flags: FlagTable): ParsedArgv {
  const values: ParsedArgv['values'] = {};
  const words: string[] = [];
  const rest = [...argv];

  const take = (name: string, spelt: string, attached: string | undefined): void => {
    const flag = Object.hasOwn(flags, name) ? flags[name] : undefined;
    if (!flag) {
      const near = name.length > 1 ? nearNames(name, Object.keys(flags), 1).map((known) => `--${known}`) : [];
      throw new UsageError(`Unknown flag ${spelt}.${didYouMean(near) || ' See --help.'}`);
    }
    if (name === 'explain' && attached !== undefined) {
      words.push(attached);
      values.explain = true;
    } else if (flag.type === 'boolean') {
      if (!/^(1|0|t|f|true|false)$/i.test(attached ?? 'true'))
        throw new UsageError(`${spelt} takes true or false, not "${attached ?? ''}".`);
      values[name] = /^[1t]/i.test(attached ?? 'true');
    } else {
      const value = attached ?? rest.shift();
      if (value === undefined) throw new UsageError(`${spelt} needs a value.`);
      if (!flag.multiple) values[name] = value || undefined;
      else if (value) values[name] = [...((values[name] ?? []) as string[]), value];
    }
  };

  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, long, value] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (word === '--') words.push(...rest.splice(0));
    else if (long !== undefined) take(long, `--${long}`, value);
    else if (!/^-./.test(word)) words.push(word);
    else {
      const [char, more] = [word.charAt(1), word.slice(2)];
      const name = Object.keys(flags).find((key) => flags[key]?.char === char) ?? char;
      const isCombined = flags[name]?.type === 'boolean' && /^[^=]/.test(more);
      if (isCombined) rest.unshift(`-${more}`);
      take(name, `-${char}`, isCombined || more === '' ? undefined : more.replace(/^=/, ''));
    }
  }
  return { values, words };
}

/**
 * Writes flags again in the one form on which oclif agrees with kubectl. Left to itself, oclif takes `--flag=false`
 * for true, and refuses `-n a -n b`, `-n=a` and `-Aw`.
 */
export function normalise(argv: string[], flags: FlagTable): string[] {
  const { values, words } = parseArgv(argv, flags);
  const written = Object.entries(values).flatMap(([name, value = []]) => {
    if (value === false) return flags[name]?.allowNo ? `--no-${name}` : [];
    return value === true ? `--${name}` : [value].flat().map((one) => `--${name}=${one}`);
  });
  return [...written, '--', ...words];
}
