import { expect, test, vi } from 'vitest';
import { list, mockCluster, send, status } from './mock-server';

const pods = { kind: 'Pod', namespace: 'shop' };
const web = { ...pods, name: 'web' };
const at = (resourceVersion: string) => ({
  kind: 'Pod',
  metadata: { name: 'web', namespace: 'shop', resourceVersion },
});
const event = (type: string, object) => `${JSON.stringify({ type, object })}\n`;
const until = (value) => expect.poll(value, { timeout: 30_000 });

/** Reads a query and watches it. The test sets what the server holds, and writes to the open watches. */
async function watching(query, { refuse = 0, later = {} } = {}) {
  const state = { version: '10', pod: at('3') };
  const watches = [];
  const mock = await mockCluster(({ path, query: asked }, response) => {
    if (asked.watch && refuse) send(response, status(refuse, '', ''), refuse);
    else if (asked.watch) watches.push(Object.assign(response.writeHead(200), { asked }));
    else if (path.endsWith('/web')) send(response, state.pod);
    else send(response, list('Pod', [state.pod], { resourceVersion: state.version }));
  });
  const [changed, stop] = [vi.fn(), new AbortController()];
  await mock.source.read(query);
  Object.assign(state, later);
  mock.source.watch(query, changed, stop.signal);
  const nth = async (n: number) => {
    await until(() => watches.length).toBeGreaterThan(n);
    return watches[n];
  };
  return { ...mock, state, changed, stop, nth };
}

test('starts where the read ended, and resumes where a dropped watch did', async () => {
  const { nth, changed, source, requests } = await watching(pods);
  const first = await nth(0);
  expect(first.asked.resourceVersion).toBe('10');
  first.write(event('BOOKMARK', at('11')) + event('MODIFIED', at('12')) + '{"type":"MODI');
  await until(() => changed.mock.calls.length).toBe(1);
  first.destroy();
  expect((await nth(1)).asked.resourceVersion).toBe('12');
  expect(changed).toHaveBeenCalledTimes(1);
  await source.read(pods);
  expect(requests.at(-1).query).toEqual({ resourceVersion: '12' });
});

test('after a 410 it tells of a change and starts afresh', async () => {
  const { nth, changed, state } = await watching(pods);
  state.version = '99';
  (await nth(0)).end(event('ERROR', status(410, 'Expired', 'too old resource version: 10 (50)')));
  expect((await nth(1)).asked.resourceVersion).toBe('99');
  expect(changed).toHaveBeenCalledTimes(1);
});

test.each([
  ['3', 0],
  ['4', 1],
])('an object read at version 3 and now at %s has changed %d times', async (version, times) => {
  const { nth, changed } = await watching(web, { later: { pod: at(version) } });
  expect((await nth(0)).asked).toMatchObject({ fieldSelector: 'metadata.name=web', resourceVersion: '10' });
  expect(changed).toHaveBeenCalledTimes(times);
});

test('where watching is forbidden it asks once, and then polls', async () => {
  const { changed, requests } = await watching(pods, { refuse: 403 });
  await until(() => changed.mock.calls.length).toBe(2);
  expect(requests.filter(({ query }) => query.watch)).toHaveLength(1);
});

test('the signal ends it', async () => {
  const { nth, stop, changed } = await watching(pods);
  const { socket } = await nth(0);
  stop.abort();
  await until(() => socket.destroyed).toBe(true);
  expect(changed).not.toHaveBeenCalled();
});

test('Secrets and kubelets are never watched', async () => {
  const { source, requests, nth, changed, stop } = await watching(pods);
  for (const kind of ['Secret', 'NodeStats', 'PodLog']) source.watch({ ...web, kind }, changed, stop.signal);
  (await nth(0)).end();
  await nth(1);
  expect(new Set(requests.map(({ path }) => path))).toEqual(new Set(['/api/v1/namespaces/shop/pods']));
});
