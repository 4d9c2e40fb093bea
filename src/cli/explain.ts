import { EXPLANATIONS } from '../causes/catalogue';
import type { Explanation } from '../causes/cause';
import { UsageError } from '../errors';
import type { Format } from '../render';
import { markdownTable } from '../render/markdown';
import { paragraph, stack, type Screen } from '../render/screen';
import { toJson, toYaml } from '../render/structured';
import { table } from '../render/table';
import { didYouMean, nearNames } from '../text/prose';

/** The entries for some codes or families; with none given, all. */
function explanationsOf(words: string[]): Explanation[] {
  if (words.length === 0) return EXPLANATIONS;
  return words.flatMap((word) => {
    const found = EXPLANATIONS.filter(({ code }) => code === word || code.startsWith(word.replace(/\/?$/, '/')));
    if (found.length > 0) return found;
    const codes = EXPLANATIONS.map(({ code }) => code);
    const near = [...codes.filter((code) => code.endsWith(`/${word}`)), ...nearNames(word, codes)];
    throw new UsageError(`No finding code "${word}".${didYouMean(near) || ' --explain lists them.'}`);
  });
}

function explainInTerminal(screen: Screen, entries: Explanation[]): string[] {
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
  if (format === 'json') return [toJson({ items })];
  if (format === 'yaml') return [toYaml({ items })];
  if (format === 'markdown') return explainMarkdown(entries);
  if (words.length > 0 || screen.wide) return explainInTerminal(screen, entries);
  const rows = entries.map(({ code, title }) => [code, title]);
  return table(screen, ['CODE', 'MEANING'], rows);
}
