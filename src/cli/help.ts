import type { Command } from '@oclif/core';
import { HelpBase } from '@oclif/core/help';
import { paragraph, stack, type Screen } from '../render/screen';
import type { PluginConfig } from './config';
import { commonFlags } from './flags';
import { printLines } from './terminal';

export const flagSyntax = (name: string, flag: Command.Flag.Cached): string =>
  `${flag.char ? `-${flag.char}, ` : ''}--${name}${flag.type === 'option' ? `=${String(flag.helpValue ?? 'VALUE')}` : ''}`;

/** Laid out as kubectl's help is, under the name that the user typed. */
export class KubectlHelp extends HelpBase {
  constructor(
    override readonly config: PluginConfig,
    private readonly screen: Screen,
  ) {
    super(config);
  }

  showHelp([id = '']: string[]): Promise<void> {
    return this.showCommandHelp(this.config.findCommand(id, { must: true }));
  }

  showCommandHelp(command: Command.Loadable): Promise<void> {
    printLines(this.config.terminal, helpLines(this.screen, command));
    return Promise.resolve();
  }
}

function helpLines(screen: Screen, command: Command.Loadable): string[] {
  const typed = `${screen.cli.tool} ${command.id}`;
  const page = { ...screen, width: Math.min(screen.width ?? 100, 100) };
  const options = (isConnection: boolean): string[] =>
    Object.entries(command.flags)
      .filter(([, flag]) => !flag.hidden && (flag.helpGroup === 'connection') === isConnection)
      .sort(([a], [b]) => Number(a in commonFlags) - Number(b in commonFlags))
      .flatMap(([name, flag]) => [
        `    ${flagSyntax(name, flag)}:`,
        ...paragraph(page, flag.description ?? '', { lead: '        ' }),
      ]);
  const examples = (command.examples ?? []).flatMap((example) =>
    typeof example === 'string' ? [] : [[`  # ${example.description}`, `  ${example.command.replace('$0', typed)}`]],
  );
  const more = `It takes ${screen.cli.tool}'s connection flags too, such as --context. "${typed} --help -o wide" lists them.`;
  return stack(
    paragraph(page, command.summary ?? ''),
    ...(command.description ?? '').split('\n\n').map((text) => paragraph(page, text)),
    ['Examples:', ...stack(...examples)],
    ['Options:', ...options(false)],
    screen.wide ? ['Connection options:', ...options(true)] : [],
    ['Usage:', ...[command.usage ?? []].flat().map((usage) => `  ${typed} ${usage} [options]`)],
    screen.wide ? [] : paragraph(page, more),
  );
}
