// Every table of src/messages/ is held to its own samples.
import { describe, expect, test } from 'vitest';
import { EXPLANATIONS } from '../../src/causes/catalogue';
import { matchMessage } from '../../src/messages/match';

const tables = Object.values(import.meta.glob('../../src/messages/*.ts', { eager: true }))
  .flatMap((module) => Object.entries(module))
  .filter(([, value]) => Array.isArray(value) && value[0]?.match instanceof RegExp);

const PLACEHOLDERS = ['mypod', 'myns', 'mycontainer', 'myimage', 'myvolume'];
const namesFrom = ([pod, namespace, ...others]) => ({ pod, namespace, others });

/** The words that a table's patterns look for, as far as they could be part of a name. */
const keywordsOf = (table) =>
  new Set(
    table.flatMap(
      ({ match }) =>
        match.source
          .replace(/\\\w|\(\?<\w+>/g, ' ')
          .toLowerCase()
          .match(/[a-z\d][a-z\d-]+[a-z\d]/g) ?? [],
    ),
  );

/** The sample with one of its names changed to each keyword, alone and as part of a longer name. */
function* renamings(sample: string, keywords) {
  for (const placeholder of PLACEHOLDERS.filter((name) => sample.includes(name))) {
    const standsAlone = new RegExp(`(^|\\s)${placeholder}(?![/_])`).test(sample);
    for (const keyword of keywords)
      for (const name of [`${keyword}-operator`, ...(standsAlone ? [] : [keyword])])
        yield [
          sample.replaceAll(placeholder, name),
          namesFrom(PLACEHOLDERS.map((other) => (other === placeholder ? name : other))),
        ];
  }
}

test('there are tables', () => expect(tables.length).toBeGreaterThan(5));

for (const [name, table] of tables) {
  describe(name, () => {
    const keywords = keywordsOf(table);
    test.for(table.map((row) => [row.match.source.slice(0, 60), row]))('%s', ([, row]) => {
      expect(EXPLANATIONS.map(({ code }) => code)).toContain(row.code);
      expect(row.origin).toMatch(/^\S.*: \S/);
      expect(row.samples).not.toEqual([]);
      for (const sample of row.samples) {
        expect(matchMessage(table, sample, namesFrom(PLACEHOLDERS))?.row.match, sample).toBe(row.match);
        const misread = [...renamings(sample, keywords)].find(
          ([text, names]) => matchMessage(table, text, names)?.row !== row,
        );
        expect(misread).toBeUndefined();
      }
    });
  });
}
