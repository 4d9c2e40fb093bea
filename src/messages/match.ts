import type { Fix } from '../model/report';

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

/** The first group of the pattern that matched anything. */
export const captured = (pattern: RegExp, message: string): string | undefined =>
  pattern.exec(message)?.slice(1).find(Boolean);

/** Each layer of a runtime quotes the one below it, and escapes its quotation marks once more. */
export const unescaped = (message: string): string => message.replace(/\\+(["n]?)/g, restore);

function restore(run: string, after: string): string {
  if (after === '"') return after;
  return after === 'n' && run.length === 2 ? ' ' : run;
}

/** One way in which a component words an error. A table of these is searched in order. */
export interface MessageRow {
  /** The finding that the message leads to. */
  code: string;
  /** It is held against the message without its names. Its named groups are read from the whole message. */
  match: RegExp;
  /** The pattern needs the paths, addresses or quoted words, so only the pod's own names are taken out. */
  raw?: true;
  /** It follows from an earlier error or from slowness, and must not hide the error that began it. */
  followOn?: true;
  /** The component that writes it, and the upstream file, public report or lab scenario that shows so. */
  origin: string;
  /** Real messages, with the names changed to mypod, myns, mycontainer, myimage and myvolume. */
  samples: [string, ...string[]];
}

/** A row that brings its own sentences, so that it needs no code. */
export interface AdviceRow extends MessageRow {
  /** What the message means, as the end of the finding's summary. */
  meaning: string;
  advice: [access: Fix['access'], summary: string];
}

/** Rows that lead to `code`, unless they name another. */
export const table = <Row extends MessageRow>(code: string, rows: (Omit<Row, 'code'> & { code?: string })[]): Row[] =>
  rows.map((row) => ({ code, ...row }) as Row);

export interface Match<Row> {
  row: Row;
  groups: Partial<Record<string, string>>;
}

/** The names that the pod's author chose, which may be any word that an error also has. */
export interface OwnNames {
  pod: string;
  namespace: string;
  /** Of its containers, images and volumes. */
  others: string[];
}

/** A name like these that stands alone in a sentence may be a word of the error, or an HTTP status, and is left. */
const WORD = /^(\d+|(non-)?[a-z]+|read-only)$/;

function withoutOwnNames(message: string, { pod, namespace, others }: OwnNames): string {
  const names = new Set([pod, namespace, ...others].filter(Boolean));
  return message
    .replaceAll(`${namespace}/${pod}`, '_/_')
    .replace(/\S+/g, (word) => (word.includes(`${pod}_${namespace}`) ? word.replace(/[^"'(),:]+/g, '_') : word))
    .replace(/(?<=(["'[]?))(?<![a-z\d-])[a-z\d][a-z\d-]*/g, (word: string, opening: string) =>
      names.has(word) && (opening || !WORD.test(word)) ? '_' : word,
    );
}

/** The first row that the message matches outside the names in it. Every message is recognised here. */
export function matchMessage<Row extends MessageRow>(
  rows: readonly Row[],
  message: string,
  names?: OwnNames,
): Match<Row> | undefined {
  const text = unescaped(message).replace(/\s+/g, ' ');
  const unnamed = names ? withoutOwnNames(text, names) : text;
  const words = withoutNames(unnamed);
  const row = rows.find(({ match, raw }) => match.test(raw ? unnamed : words));
  return row && { row, groups: row.match.exec(text)?.groups ?? {} };
}
