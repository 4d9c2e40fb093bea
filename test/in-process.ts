// Runs a command in the test's own process, which is many times quicker than starting the built plugin.
import { Writable } from 'node:stream';
import { runCommand } from '../src/cli/config';

export async function command(id, args: string[]) {
  const output = { stdout: '', stderr: '' };
  const into = (name: keyof typeof output) =>
    new Writable({
      decodeStrings: false,
      write(text, _, done) {
        output[name] += text;
        done();
      },
    });
  const status = await runCommand(id, args, { stdout: into('stdout'), stderr: into('stderr'), tool: 'oc' });
  return { ...output, status };
}
