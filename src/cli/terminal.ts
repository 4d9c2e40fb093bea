import { basename } from 'node:path';
import type { Writable } from 'node:stream';
import { messageOf, NoAnswerError, UsageError } from '../errors';
import { sanitize } from '../render/screen';

type Output = Writable & { isTTY?: boolean; columns?: number };

/** Where a command writes, and the program that it was called through. */
export interface Terminal {
  stdout: Output;
  stderr: Output;
  tool: 'oc' | 'kubectl';
}

export function processTerminal(): Terminal {
  // `oc` also runs `kubectl-` plugins, and then only the shell's `_` shows that it was `oc`.
  const callers = [process.argv[1], process.env._, process.env.KUBECTL_PATH];
  const tool = callers.some((path) => /^oc($|[-_.])/.test(basename(path ?? ''))) ? 'oc' : 'kubectl';
  return { stdout: process.stdout, stderr: process.stderr, tool };
}

export const columnsOf = ({ isTTY, columns = 0 }: Output): number | undefined =>
  isTTY && columns > 0 ? columns : undefined;

export function printLines({ stdout }: Terminal, lines: string[]): void {
  if (lines.length > 0) stdout.write(`${lines.join('\n')}\n`);
}

export function printError({ stderr }: Terminal, message: string): void {
  stderr.write(`error: ${sanitize(message)}\n`);
}

/** Prints what was thrown as one line, and returns the exit code for it. */
export function reportError(terminal: Terminal, error: unknown): number {
  const isExpected = error instanceof UsageError || error instanceof NoAnswerError;
  const prefix = isExpected ? '' : 'This is a bug in oc-why-pending; please report it: ';
  printError(terminal, prefix + messageOf(error));
  return error instanceof UsageError ? 2 : 3;
}
