import { EXPLANATIONS } from '../causes/catalogue';
import type { Explanation } from '../causes/cause';
import { UsageError } from '../errors';
import type { Format } from '../render';
import { markdownTable } from '../render/markdown';
import { paragraph, stack, type Screen } from '../render/screen';
import { toJson, toYaml } from '../render/structured';
import { table } from '../render/table';
import { listed, nearNames } from '../text/prose';

/** The entries for some codes or families; with none given, all. */
function explanationsOf(words: string[]): Explanation[] {
  if (words.length === 0) return EXPLANATIONS;
  return words.flatMap((word) => {
    const found = EXPLANATIONS.filter(({ code }) => code === word || code.startsWith(word.replace(/\/?$/, '/')));
    if (found.length > 0) return found;
    const codes = EXPLANATIONS.map(({ code }) => code);
    const near = [...codes.filter((code) => code.endsWith(`/${word}`)), ...nearNames(word, codes)];
    throw new UsageError(
      `No finding code "${word}". ${near.length > 0 ? `Did you mean ${listed(near, 3, 'or')}?` : '--explain lists them.'}`,
    );
  });
}

function terminalLines(screen: Screen, entries: Explanation[], inFull: boolean): string[] {
  if (!inFull)
    return table(
      screen,
      ['CODE', 'MEANING'],
      entries.map(({ code, title }) => [code, title]),
    );
  return stack(
    ...entries.flatMap(({ code, title, explain, details = {} }) => [
      paragraph(screen, `${code}: ${title}`, { style: 'bold' }),
      ...explain.split('\n\n').map((text) => paragraph(screen, text, { lead: '  ' })),
      table(screen, ['IN JSON DETAILS', 'MEANING'], Object.entries(details), 2),
    ]),
  );
}

/** The catalogue as docs/causes.md has it. The texts are our own, so their Markdown is kept. */
export function explainMarkdown(entries: Explanation[]): string[] {
  return stack(
    ...entries.flatMap(({ code, title, explain, details = {} }) => [
      [`### ${code}`],
      [`**${title}**`],
      [explain.replace(/(?<!\n)\n(?!\n)\s*/g, ' ')],
      markdownTable({ head: ['Key in details', 'Meaning'], rows: Object.entries(details) }),
    ]),
  );
}

export function explanationLines(screen: Screen, format: Format, words: string[]): string[] {
  const entries = explanationsOf(words);
  const items = entries.map(({ code, title, explain, details }) => ({ code, title, explain, details }));
  if (format === 'json') return [toJson({ items }, true)];
  if (format === 'yaml') return [toYaml({ items }, true)];
  return format === 'markdown'
    ? explainMarkdown(entries)
    : terminalLines(screen, entries, words.length > 0 || screen.wide);
}
