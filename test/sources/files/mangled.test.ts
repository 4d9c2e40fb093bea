import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UsageError } from '../../../src/errors';
import { openFiles } from '../../../src/sources/files';
import { diagnose } from './diagnose';
import { bundle, dumpFolder, gather, list, web, yaml } from './layouts';
import { everything, fileOf, folderOf, sample, tarOf, zipOf } from './scratch';

const RUNS = { seed: Number(process.env.SEED ?? 20260105), numRuns: Number(process.env.RUNS ?? 40) };

/** Either a report in which no check threw, or a refusal of one line. */
async function expectReportOrRefusal(path: string) {
  let source;
  try {
    source = await openFiles([path]);
    await everything(source);
  } catch (error) {
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).not.toMatch(/\n|Cannot read properties|is not a function|is not iterable|call stack/);
    return;
  }
  const { report } = await diagnose(path);
  expect(JSON.stringify(report)).not.toMatch(/The check for|Cannot read properties/);
  source.close();
}

const FRAGMENTS = [
  '\n',
  '\t',
  ':',
  ' ',
  '"',
  '{',
  '}',
  '[',
  '- ',
  '---\n',
  '&a ',
  '*a',
  '\0',
  '\x1b[',
  'Name: x\n',
  'Events:\n',
  '$ ',
  '```\n',
  '__proto__',
  '99999999999999999999',
  '99999y',
  '<none>',
];
const edit = fc.record({
  at: fc.double({ min: 0, max: 1, noNaN: true }).map((x) => (x * 7919) % 1),
  drop: fc.oneof(fc.nat(3), fc.nat(400)),
  put: fc.oneof(fc.constantFrom('', ...FRAGMENTS), fc.string()),
});
const mangling = fc.record({ edits: fc.array(edit, { maxLength: 8 }), keep: fc.option(fc.nat(1000), { freq: 2 }) });

function mangle(content, { edits, keep }) {
  let bytes = Buffer.from(content);
  for (const { at, drop, put } of edits) {
    const start = Math.floor(at * bytes.length);
    bytes = Buffer.concat([bytes.subarray(0, start), Buffer.from(put), bytes.subarray(start + drop)]);
  }
  return bytes.subarray(0, ((keep ?? 1000) / 1000) * bytes.length);
}

const FILES = {
  describe: sample('shop.describe.txt'),
  'old describe': sample('openshift-3.pod.txt') + sample('openshift-3.dc.txt'),
  tables: sample('shop.pods.txt') + sample('shop.events-wide.txt'),
  JSON: sample('shop.json.txt'),
  YAML: yaml(list('Pod', [web, web])),
  'a dump': Object.values(dumpFolder).join(''),
  tar: await tarOf(gather),
  'tar.gz': gzipSync(await tarOf(gather)),
  zip: await zipOf(gather),
};

describe('cut or mangled input gives a report or a clear error', () => {
  test.for(Object.keys(FILES))('%s', (name) =>
    fc.assert(
      fc.asyncProperty(mangling, (how) => expectReportOrRefusal(fileOf(mangle(FILES[name], how)))),
      RUNS,
    ),
  );

  test.for(Object.entries({ gather, dumpFolder, bundle }))('one file of %s', ([, files]) =>
    fc.assert(
      fc.asyncProperty(fc.constantFrom(...Object.keys(files)), mangling, (path, how) =>
        expectReportOrRefusal(folderOf({ ...files, [path]: mangle(files[path], how) })),
      ),
      RUNS,
    ),
  );
});

// Were any step quadratic, 300,000 repeats would outlast the test's timeout.
describe('a long run of one fragment, anywhere, is read to the end', () => {
  const RUN_FRAGMENTS = [
    ' ',
    '\t',
    'a',
    '1',
    '\n',
    ' \n',
    '1m',
    ': ',
    '> ',
    '{',
    ',',
    'a=b,',
    '1/1 ',
    '\x1b[',
    '$ ',
    'Name: a\n',
    '- ',
    '---\n',
    ' a:\n',
  ];
  const run = fc.record({ at: fc.nat(9999), fragment: fc.constantFrom(...RUN_FRAGMENTS) });

  test.for(['old describe', 'tables', 'YAML', 'a dump'])('%s', (name) =>
    fc.assert(
      fc.asyncProperty(run, ({ at, fragment }) => {
        const start = Math.floor((at / 10_000) * FILES[name].length);
        return expectReportOrRefusal(
          fileOf(FILES[name].slice(0, start) + fragment.repeat(300_000 / fragment.length) + FILES[name].slice(start)),
        );
      }),
      { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 8) },
    ),
  );
});
