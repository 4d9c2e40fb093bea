// The examples of CONTRIBUTING.md are added to a copy of the project, and must compile and pass there.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const examples = [...readFileSync('CONTRIBUTING.md', 'utf8').matchAll(/^```ts\n\/\/ (a row of )?(\S+)\n([^]*?)^```/gm)];

test('a message is one row, and a cause, a kind of owner and a format one file each', { timeout: 600_000 }, () => {
  const copy = mkdtempSync(join(tmpdir(), 'contributing-'));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  for (const name of [
    'src',
    'test',
    'scripts',
    'package.json',
    'oclif.manifest.json',
    'tsconfig.json',
    'vitest.config.ts',
    '.prettierrc.json',
  ])
    cpSync(name, join(copy, name), { recursive: true });
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));

  for (const [, isRow, path, text] of examples) {
    const file = join(copy, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(
      file,
      isRow ? readFileSync(file, 'utf8').replace(/^export const .*\[\n/m, (head) => head + text) : text,
    );
  }
  const paths = examples.map(([, , path]) => path);
  expect(paths.filter((path) => path.startsWith('src/'))).toHaveLength(4);

  const run = (program, ...args) => {
    const { status, stdout, stderr } = spawnSync(`node_modules/.bin/${program}`, args, { cwd: copy, encoding: 'utf8' });
    expect(status, stdout + stderr).toBe(0);
  };
  run('tsx', 'scripts/registries.ts');
  run('tsc');
  const tests = paths.filter((path) => path.endsWith('.test.ts'));
  run('vitest', 'run', '--project', 'unit', 'test/causes/causes.test.ts', 'test/messages', ...tests, '--update');
});
