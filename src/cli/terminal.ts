import { basename } from 'node:path';
import { sanitize, type Screen } from '../render/screen';
import { CommandLine } from '../text/command-line';
import type { CommonFlags } from './flags';

/** `oc` also runs `kubectl-` plugins, and then only the shell's `_` tells that it was `oc`. */
function toolInUse(): 'oc' | 'kubectl' {
  const callers = [process.argv[1], process.env._, process.env.KUBECTL_PATH];
  return callers.some((path) => /^oc($|[-_.])/.test(basename(path ?? ''))) ? 'oc' : 'kubectl';
}

/** The flags that choose a cluster and a user. A printed command that lacked one would act on another cluster. */
const REPEATED = ['kubeconfig', 'context', 'cluster', 'user', 'server', 'as', 'as-group', 'as-uid'] as const;

export function screenFor(flags: CommonFlags): Screen {
  const { isTTY, columns } = process.stdout;
  const { NO_COLOR, TERM } = process.env;
  const pairs = (name: string, values: string | string[] = []): string[] =>
    [values].flat().flatMap((value) => [`--${name}`, value.replace(/(?<=:\/\/)[^/]*@/, '')]);
  const connection = REPEATED.flatMap((name) => pairs(name, flags[name]));
  return {
    width: isTTY && columns > 0 ? columns : undefined,
    colour: isTTY && !flags['no-color'] && !NO_COLOR && TERM !== 'dumb',
    wide: flags.output === 'wide',
    cli: new CommandLine(toolInUse(), connection),
  };
}

export function print(lines: string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`);
}

export function printError(message: string): void {
  process.stderr.write(`error: ${sanitize(message)}\n`);
}
