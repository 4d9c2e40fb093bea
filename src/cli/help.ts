import type { Command } from '@oclif/core';
import { paragraph, stack, type Screen } from '../render/screen';

export type Flag = Command.Flag.Any & { helpValue?: string | string[] };

export const flagSyntax = (name: string, flag: Flag): string =>
  `${flag.char ? `-${flag.char}, ` : ''}--${name}${flag.type === 'option' ? `=${String(flag.helpValue ?? 'VALUE')}` : ''}`;

/** Laid out as kubectl's help is, under the name that the user typed. */
export function helpLines(screen: Screen, command: Command.Class, flags: Record<string, Flag>): string[] {
  const typed = `${screen.cli.tool} ${command.id}`;
  const page = { ...screen, width: Math.min(screen.width ?? 100, 100) };
  const options = (isConnection: boolean): string[] =>
    Object.entries(flags)
      .filter(([, flag]) => (flag.helpGroup === 'connection') === isConnection)
      .flatMap(([name, flag]) => [
        `    ${flagSyntax(name, flag)}:`,
        ...paragraph(page, flag.description ?? '', { lead: '        ' }),
      ]);
  const examples = command.examples.flatMap((example) =>
    typeof example === 'string' ? [] : [[`  # ${example.description}`, `  ${example.command.replace('$0', typed)}`]],
  );
  return stack(
    paragraph(page, command.summary ?? ''),
    ...(command.description ?? '').split('\n\n').map((text) => paragraph(page, text)),
    ['Examples:', ...stack(...examples)],
    ['Options:', ...options(false)],
    screen.wide ? ['Connection options:', ...options(true)] : [],
    ['Usage:', ...[command.usage ?? []].flat().map((usage) => `  ${typed} ${usage} [options]`)],
    screen.wide
      ? []
      : paragraph(
          page,
          `It takes ${screen.cli.tool}'s connection flags too, such as --context. "${typed} --help -o wide" lists them.`,
        ),
  );
}
