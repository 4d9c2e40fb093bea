import { describe, expect, test } from 'vitest';
import { all, namesOf, one, open, sample } from './scratch';

const [events, pods] = [sample('shop.events.txt'), `$ oc get pods -n shop\n${sample('shop.pods.txt')}`];
const essentials = (list) =>
  new Set(list.map(({ involvedObject: { kind, name }, reason, message }) => `${kind} ${name} ${reason} ${message}`));

describe('get events', () => {
  test.for(['shop.events.txt', 'shop.events-wide.txt'])('%s has the events of the JSON', async (name) => {
    const real = await all(await open(sample('shop.json.txt')), 'Event', { namespace: 'shop' });
    expect(essentials(await all(await open(sample(name)), 'Event'))).toEqual(
      essentials(real.map((event) => ({ ...event, message: event.message.trim() }))),
    );
  });

  test.for([
    ['with -A', 'ml   2m   Warning   FailedScheduling   pod/etl   no nodes available to schedule pods', { count: 1 }],
    [
      'of `kubectl events -A`',
      'ml   2m (x4 over 9m)   Warning   FailedScheduling   Pod/etl   no nodes available to schedule pods',
      { count: 4 },
    ],
    [
      'of Kubernetes 1.9',
      'ml  2m  9m  4  etl.15a3b0c4d5e6f708  Pod   Warning  FailedScheduling  default-scheduler  no nodes available to schedule pods',
      { count: 4 },
    ],
  ])('a row %s', async ([, row, more]) => {
    const source = await open(row);
    const [event] = await all(source, 'Event');
    expect(event).toMatchObject({
      involvedObject: { kind: 'Pod', namespace: 'ml', name: 'etl' },
      message: 'no nodes available to schedule pods',
      ...more,
    });
    expect(source.clock().now - Date.parse(event.lastTimestamp)).toBe(120_000);
  });

  test('alone gives the pods, and a workload that was refused', async () => {
    const source = await open(events);
    expect(await one(source, 'Pod', 'web-5fd7664695-qj78b')).toMatchObject({
      partial: true,
      spec: { nodeName: 'node-b' },
      status: { phase: 'Pending' },
    });
    expect((await one(source, 'Pod', 'rc-w8cpl')).status.phase).toBe('Running');
    expect(namesOf(await all(source, 'ReplicaSet'))).toEqual(['refused-7d9896c4c']);
  });

  test('keeps an eviction in sight of the killing after it', async () => {
    const source = await open(
      '2m  Warning  Evicted  pod/api  The node was low on resource: memory.\n2m  Normal  Killing  pod/api  Stopping container app',
    );
    expect(await all(source, 'Pod')).toMatchObject([{ status: { phase: 'Failed', reason: 'Evicted' } }]);
  });

  test('gives no pod that may be gone', async () => {
    const gone = '9m  Warning  FailedScheduling  pod/old-x2x2x  no nodes available to schedule pods\n';
    expect(await one(await open(pods, events + gone), 'Pod', 'old-x2x2x')).toBeUndefined();
    const deleted = '8m  Normal  SuccessfulDelete  replicaset/old  Deleted pod: old-x2x2x\n';
    expect(await one(await open(events + gone + deleted), 'Pod', 'old-x2x2x')).toBeUndefined();
  });

  test('adds nothing to the same events in describe output', async () => {
    const about = { fields: ['involvedObject.name=ds-82f2l'] };
    const described = sample('shop.describe.txt');
    const alone = await all(await open(described), 'Event', about);
    expect(await all(await open(described + events), 'Event', about)).toEqual(alone);
    expect(await all(await open(described, events), 'Event', about)).toEqual(alone);
  });
});

describe('get pods', () => {
  test('gives each pod its state and its age', async () => {
    const source = await open(pods);
    expect(await all(source, 'Pod', { namespace: 'shop' })).toHaveLength(7);
    const { metadata, status } = await one(source, 'Pod', 'ds-82f2l');
    expect(status.initContainerStatuses).toMatchObject([{ state: { waiting: { reason: 'CrashLoopBackOff' } } }]);
    expect(source.clock().now - Date.parse(metadata.creationTimestamp)).toBe(448_000);
  });

  test('reads the node of -o wide, and a refusal', async () => {
    const source = await open('shop  api  0/1  OutOfcpu  0  3m  <none>  node-a  <none>  <none>');
    expect(await all(source, 'Pod')).toMatchObject([
      { spec: { nodeName: 'node-a' }, status: { phase: 'Failed', reason: 'OutOfcpu' } },
    ]);
  });

  test('joins a pod to the described workload whose name it bears', async () => {
    const deployment = sample('shop.describe.txt')
      .split(/^(?=Name: |\$ )/m)
      .find((part) => /^Name: +web\n/.test(part));
    expect(await one(await open(pods + deployment), 'Pod', 'web-5fd7664695-qj78b')).toMatchObject({
      metadata: { labels: { app: 'web' }, ownerReferences: [{ kind: 'ReplicaSet', name: 'web-5fd7664695' }] },
      status: { containerStatuses: [{ name: 'app', image: 'localhost:5000/missing/a:1' }] },
    });
  });
});
