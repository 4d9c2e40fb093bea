import { Command } from '@oclif/core/command';
import { parse } from '@oclif/core/parser';
import type { Interfaces } from '@oclif/core';
import { version } from '../../package.json';
import { UsageError, messageOf } from '../errors';
import { normalise } from './argv';
import { commonFlags, type CommonFlags } from './flags';
import type { Invocation } from './session';
import { print, screenFor } from './terminal';

/** What the four commands share: kubectl's way with flags, and `--help`, `--version` and `--explain`. */
export abstract class PluginCommand<Own extends Interfaces.FlagInput = Record<string, never>> extends Command {
  static override strict = false;
  static override baseFlags = commonFlags;

  protected abstract readonly parseTargets: Invocation['parseTargets'];

  /** Returns the exit code. */
  protected abstract answer(invocation: Invocation, flags: Interfaces.InferredFlags<Own>): Promise<number>;

  /** Returns the exit code. */
  async run(): Promise<number> {
    const table = { ...this.ctor.flags, ...commonFlags };
    const parsed = await parse(normalise(this.argv, table), { flags: table, strict: false }).catch((error: unknown) => {
      throw new UsageError(messageOf(error).split('\n')[0]);
    });
    const flags = parsed.flags as CommonFlags & Interfaces.InferredFlags<Own>;
    const words = parsed.argv as string[];
    const screen = screenFor(flags);
    if (flags.help) print((await import('./help')).helpLines(screen, this.ctor, table));
    else if (flags.version) print([`oc-why-pending ${version}`]);
    else if (flags.explain) (await import('./explain')).explain(screen, flags.output, words);
    else return this.answer({ command: this.ctor.id, words, flags, screen, parseTargets: this.parseTargets }, flags);
    return 0;
  }
}
