import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { openFiles } from '../../../src/sources/files';
import { object } from '../../builders';
import { plugin } from '../../plugin';
import { LOG, bundle, db, dumpFolder, emptyNamespaces, gather, list, under, web, yaml } from './layouts';
import { all, fileOf, folderOf, namesOf, open, sample, tarOf, zipOf } from './scratch';

const openFolder = (files) => openFiles([folderOf(files)]);
const without = (files, path) => Object.fromEntries(Object.entries(files).filter(([other]) => other !== path));

const FORMS = {
  'a folder': openFolder,
  'a folder in folders': (files) => openFolder(under('case-123/upload/image', files)),
  'a tar': async (files) => open(await tarOf(under('.', files))),
  'a tar.gz': async (files) => open(gzipSync(await tarOf(under('top', files)))),
  'a zip': async (files) => open(await zipOf(under('top', files))),
  'a tar.gz in a zip': async (files) => open(await zipOf({ 'inner.tgz': gzipSync(await tarOf(files)) })),
};
const CASES = [
  ...Object.entries({ gather, dump: dumpFolder, bundle }).flatMap(([layout, files]) =>
    Object.entries(FORMS).map(([form, opened]) => [layout, form, () => opened(files)]),
  ),
  ['dump', 'one stream', () => open(Object.values(dumpFolder).join(''))],
];

test.for(CASES)('a %s as %s', async ([layout, , opened]) => {
  const source = await opened();
  const read = async (query) => {
    const { objects, failure } = await source.read(query);
    return [namesOf(objects), failure?.reason ?? 'complete'];
  };
  expect(source.clock()).toEqual({
    now: Date.parse(layout === 'gather' ? '2026-01-05T10:30:00Z' : '2026-01-05T10:20:00Z'),
  });
  expect(await read({ kind: 'Pod', namespace: 'shop' })).toEqual([['db', 'web'], 'complete']);
  expect(await read({ kind: 'Pod', namespace: 'shop', labels: 'app=db' })).toEqual([['db'], 'complete']);
  expect(await read({ kind: 'Pod', namespace: 'shop', name: 'gone' })).toEqual([[], 'complete']);
  expect(await read({ kind: 'Event', namespace: 'shop', fields: ['involvedObject.name=web'] })).toEqual([
    ['web.1'],
    'complete',
  ]);
  expect(await read({ kind: 'Deployment', namespace: 'shop' })).toEqual([[], 'complete']);
  expect(await read({ kind: 'Node' })).toEqual([['node-a', 'node-b'], 'complete']);
  expect(await read({ kind: 'Pod', fields: ['spec.nodeName=node-a'] })).toEqual([['etl', 'web'], 'not-collected']);
  expect(await read({ kind: 'Pod', namespace: 'other' })).toEqual([[], 'not-collected']);
  expect(await read({ kind: 'ResourceQuota', namespace: 'shop' })).toEqual([[], 'not-collected']);
  const logs = await Promise.all(
    ['web/app', 'web/app', 'web/app/previous'].map((name) => all(source, 'PodLog', { namespace: 'shop', name })),
  );
  expect(logs.map(([log]) => log?.lines)).toEqual([LOG.slice(-10), LOG.slice(-10), undefined]);
  source.close();
});

describe('a must-gather', () => {
  const PODS = 'namespaces/shop/core/pods.yaml';
  const podsOf = async (files) => {
    const { objects, failure } = await (await openFolder(files)).read({ kind: 'Pod', namespace: 'shop' });
    return { names: [...new Set(namesOf(objects))], ...failure };
  };

  test.for([
    ['missing', without(gather, PODS)],
    ['blank', { ...gather, [PODS]: '' }],
    ['empty', { ...gather, [PODS]: yaml(list('Pod', [])) }],
  ])("whose list of pods is %s falls back on the pods' own files", async ([, files]) => {
    expect(await podsOf(files)).toMatchObject({ names: ['web'], reason: 'not-collected' });
  });

  test('has a pod that was created after the list', async () => {
    expect(await podsOf({ ...gather, [PODS]: yaml(list('Pod', [db])) })).toEqual({ names: ['db', 'web'] });
  });

  test.for([
    ['cut short', gather[PODS].slice(0, -60)],
    ['damaged in one item', gather[PODS].replace('nodeName: node-a', 'nodeName: [node-a')],
  ])('names a list that is %s, and keeps the rest', async ([, text]) => {
    expect(await podsOf({ ...gather, [PODS]: text })).toEqual({
      names: ['db', 'web'],
      reason: 'unreadable',
      message: expect.stringContaining(PODS),
    });
  });

  test.for(['error: You must be logged in to the server', '\0\0\0', '{"kind":"Status","code":403}', '<html>'])(
    'does not take %j for an empty list',
    async (text) => {
      expect(await podsOf({ ...gather, [PODS]: text })).toMatchObject({ names: ['web'], reason: 'unreadable' });
    },
  );

  test('does not parse the items that a question does not need', async () => {
    const source = await openFolder({
      ...gather,
      [PODS]: gather[PODS].replace('nodeName: node-b', 'nodeName: [node-b'),
    });
    expect((await source.read({ kind: 'Pod', namespace: 'shop', labels: 'app=web' })).failure).toBeUndefined();
  });

  test('lacks nodes when its pools count more', async () => {
    const pool = yaml(
      object('machineconfiguration.openshift.io/v1', 'MachineConfigPool', 'worker', { status: { machineCount: 3 } }),
    );
    const source = await openFolder({
      ...gather,
      'cluster-scoped-resources/machineconfiguration.openshift.io/machineconfigpools/worker.yaml': pool,
    });
    expect((await source.read({ kind: 'Node' })).failure.reason).toBe('not-collected');
    expect(namesOf(await all(source, 'MachineConfigPool'))).toEqual(['worker']);
  });

  test("gives the relevant lines of a kubelet's journal", async () => {
    expect(await all(await FORMS['a tar.gz'](gather), 'NodeJournal', { name: 'node-a' })).toMatchObject([
      { lines: [expect.stringContaining('--max-pods')] },
    ]);
  });

  test('can be entered at one of its namespaces', async () => {
    const source = await openFiles([join(folderOf(gather), 'namespaces/shop')]);
    expect((await source.read({ kind: 'Pod', namespace: 'shop' })).failure).toBeUndefined();
  });

  test('combines with a paste that lies beside it', async () => {
    const source = await openFolder({
      ...under('gather', gather),
      'notes.txt': sample('openshift-3.pod.txt'),
      'photo.png': '\0',
    });
    expect(namesOf(await all(source, 'Pod'))).toEqual(['api-3-k2x7c', 'db', 'etl', 'web']);
  });
});

describe('all namespaces are covered', () => {
  const failureOf = async (source) => (await (await source).read({ kind: 'Pod' })).failure?.reason;

  test('by a dump that has the built-in ones', async () => {
    expect(await failureOf(openFolder({ ...dumpFolder, ...emptyNamespaces }))).toBeUndefined();
    expect(await failureOf(open(Object.values({ ...dumpFolder, ...emptyNamespaces }).join('')))).toBeUndefined();
    expect(await failureOf(openFolder(without({ ...dumpFolder, ...emptyNamespaces }, 'ml/pods.json')))).toBe(
      'not-collected',
    );
  });

  test('by a bundle that has the pods of each that it lists', async () => {
    const builtIn = ['default', 'kube-public', 'kube-system'];
    const listing = (...names) => ({
      ...bundle,
      ...Object.fromEntries(builtIn.map((name) => [`cluster-resources/pods/${name}.json`, '[]'])),
      'cluster-resources/namespaces.json': JSON.stringify(names.map((name) => ({ metadata: { name } }))),
    });
    expect(await failureOf(openFolder(listing(...builtIn, 'shop', 'ml')))).toBeUndefined();
    expect(await failureOf(openFolder(listing(...builtIn, 'shop', 'ml', 'secret')))).toBe('not-collected');
    expect(await failureOf(openFolder(listing('shop', 'ml')))).toBe('not-collected');
  });
});

test('a folder that only looks like a dump is loose files', async () => {
  const source = await openFolder({
    'nodes.json': dumpFolder['nodes.json'],
    'monday/pods.json': JSON.stringify(list('Pod', [web])),
  });
  expect(await source.read({ kind: 'Pod', namespace: 'shop' })).toMatchObject({
    objects: { length: 1 },
    failure: { reason: 'not-collected' },
  });
});

describe('an archive', () => {
  test('that is cut short keeps what came before, and says so', async () => {
    const tar = await tarOf(gather);
    const source = await open(tar.subarray(0, tar.indexOf('namespaces/shop/core/events.yaml') + 600));
    expect(namesOf(await all(source, 'Pod'))).toEqual(['db', 'web']);
    expect((await source.read({ kind: 'Event', namespace: 'shop' })).failure).toMatchObject({
      reason: 'unreadable',
      message: expect.stringContaining('cut short after'),
    });
    await expect(open((await zipOf(gather)).subarray(0, 900))).rejects.toThrow(/damaged or cut short/);
  });

  test('that is a gzipped zip is of no known format, and is not called damaged', async () => {
    await expect(open(gzipSync(await zipOf(gather)))).rejects.toThrow(/holds nothing that can be read. --from takes/);
  });

  test('can come on standard input', async () => {
    for (const input of [gzipSync(await tarOf(gather)), await zipOf(gather)]) {
      const { stdout } = plugin('why-pending', ['etl', '--from', '-', '-o', 'json'], { input });
      expect(JSON.parse(stdout).items).toMatchObject([{ subject: { namespace: 'ml', name: 'etl' } }]);
    }
  });

  test('or a folder does not lead out through links', async () => {
    const outside = fileOf(yaml(web), 'web.yaml');
    await expect(open(await tarOf({ 'web.yaml': { linkname: outside } }))).rejects.toThrow(/holds nothing/);
    const folder = folderOf({ 'db.yaml': yaml(db) });
    symlinkSync(outside, join(folder, 'web.yaml'));
    symlinkSync(join(outside, '..'), join(folder, 'elsewhere'));
    symlinkSync(folder, join(folder, 'loop'));
    expect(namesOf(await all(await openFiles([folder]), 'Pod'))).toEqual(['db']);
  });

  test('that unpacks beyond all measure is refused', async () => {
    const zeros = gzipSync(Buffer.alloc(2 ** 24));
    await expect(open(Buffer.concat(Array(1000).fill(zeros)))).rejects.toThrow(
      /unpacks to more than 500 times its size/,
    );
    await expect(open(await zipOf({ 'pods.yaml': Buffer.alloc(2 ** 26 + 1) }))).rejects.toThrow(/unpacks to more than/);
  });

  test('inside too many others is refused', async () => {
    let archive = await tarOf(gather);
    for (let depth = 0; depth < 3; depth++) archive = await zipOf({ 'inner.zip': archive });
    await expect(open(archive)).rejects.toThrow(/lies inside more than 2 archives/);
  });
});
