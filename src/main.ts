// The bundle's entry. Loading it has no effect on the process, since the library is in it too.
import { basename } from 'node:path';
import { printLines, reportError, type Terminal } from './cli/terminal';
import type { CommandId } from './commands';

export * as library from './index';

function processTerminal(): Terminal {
  // `oc` also runs `kubectl-` plugins, and then only the shell's `_` shows that it was `oc`.
  const callers = [process.argv[1], process.env._, process.env.KUBECTL_PATH];
  const tool = callers.some((path) => /^oc($|[-_.])/.test(basename(path ?? ''))) ? 'oc' : 'kubectl';
  return { stdout: process.stdout, stderr: process.stderr, tool };
}

/** Runs one command and sets the exit code. The process is left to end by itself, so that a pipe gets all output. */
export async function main(id: CommandId, argv: string[]): Promise<void> {
  const { runCommand } = await import('./cli/config');
  const terminal = processTerminal();
  // A reader that has seen enough, such as `head`, closes the pipe. oclif's listener would throw other errors.
  terminal.stdout
    .removeAllListeners('error')
    .on('error', (error: NodeJS.ErrnoException) =>
      process.exit(error.code === 'EPIPE' ? undefined : reportError(terminal, error)),
    );
  process.on('uncaughtException', (error) => process.exit(reportError(terminal, error)));
  process.exitCode = await runCommand(id, argv, terminal);
}

/** Prints the completions for the last word. An error would garble the command line, so it only means none. */
export async function complete(id: CommandId, argv: string[]): Promise<void> {
  const { completions } = await import('./cli/complete');
  printLines(processTerminal(), await completions(id, argv).catch(() => [':4']));
}
