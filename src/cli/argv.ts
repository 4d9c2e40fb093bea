import { UsageError } from '../errors';
import { nearNames } from '../text/prose';

export type FlagTable = Record<
  string,
  { type: string; char?: string; multiple?: boolean; allowNo?: boolean; hidden?: boolean }
>;

/**
 * Reads flags as kubectl does, and writes them again in the one form on which oclif agrees with it. Left to itself,
 * oclif takes `--flag=false` for true, and refuses `-n a -n b`, `-n=a` and `-Aw`.
 */
export function normalise(argv: string[], flags: FlagTable): string[] {
  const given = new Map<string, string[]>();
  const words: string[] = [];
  const rest = [...argv];

  const take = (name: string, spelt: string, attached: string | undefined): void => {
    const flag = Object.hasOwn(flags, name) ? flags[name] : undefined;
    if (!flag) {
      const [near] = nearNames(name, Object.keys(flags), 1);
      throw new UsageError(
        `Unknown flag ${spelt}.${near && name.length > 1 ? ` Did you mean --${near}?` : ' See --help.'}`,
      );
    }
    if (name === 'explain' && attached !== undefined) {
      words.push(attached);
      given.set(name, ['--explain']);
    } else if (flag.type === 'boolean') {
      if (!/^(1|0|t|f|true|false)$/i.test(attached ?? 'true'))
        throw new UsageError(`${spelt} takes true or false, not "${attached ?? ''}".`);
      given.set(name, /^[1t]/i.test(attached ?? 'true') ? [`--${name}`] : flag.allowNo ? [`--no-${name}`] : []);
    } else {
      const value = attached ?? rest.shift();
      if (value === undefined) throw new UsageError(`${spelt} needs a value.`);
      given.set(name, [...((flag.multiple && given.get(name)) || []), ...(value === '' ? [] : [`--${name}=${value}`])]);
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
  return [...[...given.values()].flat(), '--', ...words];
}
