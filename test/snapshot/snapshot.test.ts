import { describe, expect, test } from 'vitest';
import { prune } from '../../src/kube/kinds';
import { resolve } from '../../src/snapshot/driver';
import { matcherOf } from '../../src/snapshot/query';
import { openSaved, serialise } from '../../src/snapshot/saved';
import { Snapshot } from '../../src/snapshot/snapshot';
import { View } from '../../src/snapshot/view';
import { container, object, pod } from '../builders';
import { NOW, stored } from '../world';

const web = prune('Pod', stored(pod('web', { nodeName: 'node-a' })));
const forbidden = { reason: 'forbidden', message: 'You may not.' };

function source(objects, forbids = (query) => !query) {
  const asked = [];
  const read = async (query) => {
    asked.push(query);
    return forbids(query) ? { objects: [], failure: forbidden } : { objects: objects.filter(matcherOf(query)) };
  };
  return { asked, read, clock: () => ({ now: NOW }), close() {} };
}

describe('a look-up', () => {
  test('is absent only where a complete list would have held it', () => {
    const snapshot = new Snapshot();
    snapshot.add({ kind: 'Pod', namespace: 'shop' }, { objects: [web] });
    snapshot.add({ kind: 'Pod', namespace: 'ml', labels: 'app=etl' }, { objects: [] });
    snapshot.add({ kind: 'Node', name: 'node-a' }, { objects: [], failure: forbidden });
    const view = new View(snapshot);
    expect(view.get('Pod', 'web', 'shop').state).toBe('found');
    expect(view.get('Pod', 'api', 'shop').state).toBe('absent');
    expect(view.get('Pod', 'api', 'ml')).toMatchObject({ state: 'unknown', pending: true });
    expect(view.get('Node', 'node-a')).toMatchObject({ state: 'unknown', pending: false, gap: { resource: 'nodes' } });
    expect(view.podsOn('node-a')).toMatchObject({ complete: false, items: [web] });
  });
});

describe('the driver', () => {
  const names = Array.from({ length: 20 }, (_, index) => `pod-${index}`);
  const lookUpAll = (snapshot) =>
    [...names, 'web'].map((name) => new View(snapshot).get('Pod', name, 'shop').state).at(-1);

  test('merges many reads into one list', async () => {
    const cluster = source([web]);
    expect(await resolve(cluster, new Snapshot(), lookUpAll)).toBe('found');
    expect(cluster.asked).toEqual([{ kind: 'Pod', namespace: 'shop' }]);
  });

  test('falls back to single reads where the list is forbidden', async () => {
    expect(
      await resolve(
        source([web], ({ name }) => !name),
        new Snapshot(),
        lookUpAll,
      ),
    ).toBe('found');
  });

  test('ends, with a gap, when an analysis never stops asking', async () => {
    let round = 0;
    const lookup = await resolve(source([]), new Snapshot(), (snapshot) =>
      new View(snapshot).get('Node', `node-${round++}`),
    );
    expect(lookup.gap.reason).toBe('not-collected');
  });
});

describe('a saved file', () => {
  const asked = { command: 'why-pending', words: ['web'], namespace: 'shop' };

  test('holds no value, command, argument, stray annotation or log', () => {
    const app = container({ command: ['SECRET'], args: ['SECRET'], env: [{ name: 'PASSWORD', value: 'SECRET' }] });
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'SECRET' };
    const status = {
      containerStatuses: [{ name: 'app', lastState: { terminated: { reason: 'Error', message: 'SECRET' } } }],
    };
    const objects = [
      { ...pod('web', { containers: [app] }, { annotations }), status },
      object('v1', 'ConfigMap', 'settings', { data: { URL: 'SECRET' } }),
      object('v1', 'Secret', 'token', { data: { token: 'SECRET' } }, { labels: { a: 'SECRET' }, annotations }),
      object('', 'PodLog', 'web/app', { lines: ['SECRET'] }),
    ];
    const snapshot = new Snapshot();
    snapshot.insert(objects.map((raw) => prune(raw.kind, raw)));
    const saved = serialise(snapshot, asked);
    expect(saved).toContain('"keys":["URL"]');
    expect(saved).not.toContain('SECRET');
  });

  test('answers what was asked, and says not-collected to the rest', async () => {
    const snapshot = new Snapshot();
    snapshot.add({ kind: 'Pod', namespace: 'shop' }, { objects: [web] });
    snapshot.add({ kind: 'Node' }, { objects: [], failure: forbidden });
    const saved = openSaved(JSON.parse(serialise(snapshot, asked)), 'saved.json');
    expect(await saved.read({ kind: 'Pod', namespace: 'shop', name: 'web' })).toEqual({ objects: [web] });
    expect((await saved.read({ kind: 'Node' })).failure).toEqual(forbidden);
    expect((await saved.read({ kind: 'Event', namespace: 'shop' })).failure.reason).toBe('not-collected');
  });

  test('from a newer release is refused, not misread', () => {
    expect(() => openSaved({ version: 2, objects: [], coverage: [] }, 'saved.json')).toThrow(/newer release/);
  });
});
