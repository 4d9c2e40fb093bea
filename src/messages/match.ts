/** One way in which an error is worded, and what follows from it. Tables of these are searched in order. */
export interface Wording {
  when: RegExp;
}

const PLAIN_WORDS = /^\(?(i\/o|net\/http|input\/output|Client\.Timeout)\b/i;
const NAME = /[/@]|\w[.:]\w|^\\*["'][^"']+["']/;

/**
 * The message with `_` for every image, URL, host, path and quoted name, so that an image called `denied` or a `429`
 * in a digest is not taken for the error.
 */
export function withoutNames(message: string): string {
  const blank = (word: string): string =>
    NAME.test(word) && !PLAIN_WORDS.test(word) && !word.includes('{') ? `_${/[:,]$/.exec(word)?.[0] ?? ''}` : word;
  return message.split(/\s+/).map(blank).join(' ');
}

/** The first row whose wording the message has, outside the names in it. */
export function rowFor<Row extends Wording>(rows: readonly Row[], message: string): Row | undefined {
  const words = withoutNames(message);
  return rows.find(({ when }) => when.test(words));
}

/** The first group of the pattern that matched anything. */
export const captured = (pattern: RegExp, message: string): string | undefined =>
  pattern.exec(message)?.slice(1).find(Boolean);

/** Each layer of a runtime quotes the one below it, and escapes its quotation marks once more. */
export const unescaped = (message: string): string => message.replace(/\\+(["n]?)/g, restore);

function restore(run: string, after: string): string {
  if (after === '"') return after;
  return after === 'n' && run.length === 2 ? ' ' : run;
}
