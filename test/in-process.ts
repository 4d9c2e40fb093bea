// Runs a command in the test's own process, which is many times quicker than starting the built plugin.
import { vi } from 'vitest';
import { main } from '../src/main';

export async function command(id, args: string[]) {
  const output = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((output[name] += text))),
  );
  vi.stubEnv('_', 'oc');
  process.setMaxListeners(0);
  await main(id, args);
  const status = process.exitCode;
  process.exitCode = undefined;
  for (const spy of spies) spy.mockRestore();
  return { ...output, status };
}
