import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { command } from '../../in-process';
import { fileOf } from './scratch';

const paste = readFileSync('test/recordings/pull-foreign.describe.txt', 'utf8');
const answer = (content, id = 'why-pending') => command(id, ['--from', fileOf(content)]);
const withoutPaths = (text: string) => text.replace(/case-\w+/g, '');
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.for(
  Object.entries({
    'Windows-1252, with non-breaking spaces': Buffer.from(paste.replaceAll(' ', '\xa0'), 'latin1'),
    'UTF-8 with a byte order mark': `\ufeff${paste}`,
    'UTF-16LE': utf16(`\ufeff${paste}`),
    'UTF-16BE': utf16(`\ufeff${paste}`).swap16(),
  }),
)('a paste in %s gives the answer of the clean one', async ([, content]) => {
  const clean = await answer(paste);
  expect(clean).toMatchObject({ status: 1, stdout: expect.stringContaining('image-pull/platform') });
  expect(await answer(content)).toEqual(clean);
});

test.for([
  ['why-pending', 'NAME READY STATUS RESTARTS AGE\nweb 0/1 ImagePullBackOff 0 9m\n'],
  ['node-flags', '[Service]\nExecStart=/usr/bin/kubelet --v=2 --max-pods=30\n'],
  ['node-flags', 'kind: KubeletConfiguration\nevictionHard:\n  memory.available: 500Mi\n'],
])('%s reads the non-breaking spaces of Windows-1252 in %j', async ([id, text]) => {
  const clean = await answer(text, id);
  expect(clean.stdout).not.toBe('');
  const { stdout } = await answer(Buffer.from(text.replaceAll(' ', '\xa0'), 'latin1'), id);
  expect(withoutPaths(stdout)).toBe(withoutPaths(clean.stdout));
});

test('quotes of Windows-1252 around a kubelet flag are not taken for spaces', async () => {
  const { stdout } = await answer(
    Buffer.from('/usr/bin/kubelet --v=2 \x93--max-pods=30\x94\n', 'latin1'),
    'node-flags',
  );
  expect(stdout).toContain('kubelet/ignored-argument');
});

test('a dash of Windows-1252 before a kubelet flag is explained', async () => {
  const { stdout } = await answer(Buffer.from('/usr/bin/kubelet --v=2 \x96max-pods=30\n', 'latin1'), 'node-flags');
  expect(stdout).toContain('–max-pods=30 starts with a typographic dash');
});

test('UTF-16 with no byte order mark is refused as that', async () => {
  const refusal = { status: 2, stderr: expect.stringMatching(/UTF-16 with (a|no) byte order mark/) };
  expect(await answer(utf16(paste))).toMatchObject(refusal);
  const manifest = fileOf(utf16('kind: Pod\n'));
  expect(await command('why-pending', ['--from', fileOf(paste), '-f', manifest])).toMatchObject(refusal);
});

test.for(['', 'Containers:\n  web:\n    Image: nginx\n'])(
  'a pasted pod with no status gets no verdict',
  async (rest) => {
    const input = fileOf(`Name: web\nNamespace: shop\nNode: node-a/10.0.0.1\nStatus: ???\n${rest}`);
    for (const words of [[], ['web']]) {
      const { status, stdout, stderr } = await command('why-pending', [...words, '--from', input]);
      expect([status, stdout]).toEqual([3, '']);
      expect(stderr).toContain('The status of pod web cannot be read');
    }
  },
);
