import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseList } from '../../../src/sources/cluster/http/list-parser';

async function parse(text: string, sizes = [7]) {
  const bytes = Buffer.from(text);
  async function* chunks() {
    for (let at = 0, n = 0; at < bytes.length; n++) yield bytes.subarray(at, (at += sizes[n % sizes.length]));
  }
  const items = [];
  const rest = await parseList(chunks(), (some) => items.push(...some));
  return { items, rest };
}

const tricky = fc.string({ unit: fc.constantFrom(...'"\\[]{},:é😀 ', ',{"metadata":{') });
const metadata = fc.record({ metadata: fc.record({ name: tricky }) });
const value = fc.oneof(
  metadata,
  fc.record({ metadata: fc.constant({}), items: fc.array(metadata) }),
  fc.jsonValue(),
  tricky,
  fc.record({ metadata: fc.record({ name: tricky }), spec: fc.array(fc.record({ metadata: fc.record({ tricky }) })) }),
);

test('gives what JSON.parse gives, wherever the chunks end', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(value),
      tricky,
      fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 }),
      fc.constantFrom(0, 2),
      async (items, word, sizes, indent) => {
        const text = JSON.stringify({ kind: word, items, metadata: { continue: word } }, null, indent);
        const whole = JSON.parse(text);
        expect(await parse(text, sizes)).toEqual({ items: whole.items, rest: { ...whole, items: undefined } });
      },
    ),
    { numRuns: 1000 },
  ));

test.each([
  ['last, as the API server writes them', { name: 'a', managedFields: [{ manager: 'x' }] }],
  ['before the name', { uid: '1', managedFields: [{}], name: 'a', ownerReferences: [{}] }],
  ['with brackets in a key', { name: 'a', managedFields: [{ fieldsV1: { 'k:]},"spec":': {} } }] }],
  ['quoted in a name', { name: ',"managedFields":[]},"spec":' }],
])('nothing else is lost with managedFields %s', async (_, fields) => {
  const { items } = await parse(JSON.stringify({ items: [{ metadata: fields, spec: { a: [1] } }] }));
  expect(items).toMatchObject([{ metadata: { name: fields.name }, spec: { a: [1] } }]);
});

test('a list that is cut short anywhere is never taken for a whole one', async () => {
  const text = JSON.stringify({ kind: 'PodList', items: [{ metadata: { name: 'a' } }, { metadata: { name: 'b' } }] });
  for (let end = 0; end < text.length; end++) {
    expect((await parse(text.slice(0, end))).rest).toBeUndefined();
  }
});

test('hands items over before the list has ended', async () => {
  const seen = [];
  async function* chunks() {
    yield Buffer.from('{"items":[{"metadata":{"name":"a"}},{"metadata":{"na');
    expect(seen).toEqual([{ metadata: { name: 'a' } }]);
    yield Buffer.from('me":"b"}}]}');
  }
  await parseList(chunks(), (items) => seen.push(...items));
  expect(seen).toHaveLength(2);
});
