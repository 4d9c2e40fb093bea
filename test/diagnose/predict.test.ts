import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { afterAll, expect, test } from 'vitest';
import { WORKLOAD_KINDS, prune } from '../../src/kube/kinds';
import { serialise } from '../../src/snapshot/saved';
import { Snapshot } from '../../src/snapshot/snapshot';
import { asks, container, image, node, object, pod, quota, workload } from '../builders';
import { plugin } from '../plugin';
import { NOW, ownedBy, running, stored } from '../world';

const folder = mkdtempSync(join(tmpdir(), 'predict-'));
afterAll(() => rmSync(folder, { recursive: true }));

const LISTED = [
  'Pod',
  'Node',
  'Namespace',
  'ResourceQuota',
  'LimitRange',
  'ConfigMap',
  'Secret',
  'ServiceAccount',
  'PersistentVolumeClaim',
  'StorageClass',
  ...WORKLOAD_KINDS,
];

/** Asks `-f` about manifests, against a saved cluster that has one node and these objects. */
function predict(manifests, objects = [], ...more) {
  const snapshot = new Snapshot();
  snapshot.clock = { now: NOW };
  for (const kind of LISTED) snapshot.add({ kind }, { objects: [] });
  const basics = [node('node-a'), object('v1', 'Namespace', 'shop'), object('v1', 'ServiceAccount', 'default')];
  snapshot.insert([...basics, ...objects].map((raw) => prune(raw.kind, stored(raw))));
  writeFileSync(
    join(folder, 'cluster.json'),
    serialise(snapshot, { command: 'why-pending', words: [], namespace: 'shop' }),
  );
  const input = manifests.map((manifest) => dump(manifest, { skipInvalid: true })).join('---\n');
  const { status, stdout, stderr } = plugin(
    'why-pending',
    ['-f', '-', '--from', join(folder, 'cluster.json'), '-o', 'json', ...more],
    { input },
  );
  const report = stdout && JSON.parse(stdout);
  return {
    status,
    stderr,
    report,
    codes: report.items?.map(({ findings }) => findings.find(({ severity }) => severity === 'blocker')?.code),
  };
}

const memory = (amount, more = {}) => ({ containers: [asks({ memory: amount }, more)] });
const limit = (hard, used) => ({
  ...quota('team', { 'requests.memory': hard }),
  status: { used: { 'requests.memory': used } },
});
const web = (replicas, spec = memory('100Mi'), more = {}) => workload('Deployment', 'web', spec, { replicas, ...more });
const present = (replicas) => [
  web(replicas),
  ...Array.from({ length: replicas }, (_, index) =>
    ownedBy(workload('ReplicaSet', 'web-1'), running(`web-${index}`, memory('100Mi'), { labels: { app: 'web' } })),
  ),
];
const next = memory('100Mi', { image: image('ok/next') });

test.for([
  ['all replicas fit the quota', [web(3)], [limit('300Mi', '0')], [undefined]],
  ['the last replica does not', [web(4)], [limit('300Mi', '0')], ['quota/exceeded']],
  [
    'two workloads that fit only one at a time',
    [web(2), workload('StatefulSet', 'db', memory('200Mi'))],
    [limit('300Mi', '0')],
    ['quota/exceeded', undefined],
  ],
  ['a quota in the same input', [web(4), quota('team', { pods: '3' })], [], ['quota/exceeded']],
  ['a scale-up needs only the difference', [web(3)], [...present(2), limit('300Mi', '200Mi')], [undefined]],
  ['the same manifest again', [web(2)], [...present(2), limit('200Mi', '200Mi')], [undefined]],
  [
    'a new image needs room for the surge',
    [web(2, next)],
    [...present(2), limit('200Mi', '200Mi')],
    ['quota/exceeded'],
  ],
  [
    'but not with Recreate',
    [web(2, next, { strategy: { type: 'Recreate' } })],
    [...present(2), limit('200Mi', '200Mi')],
    [undefined],
  ],
  ['more replicas than the nodes hold', [web(3, memory('3Gi'))], [], ['scheduling/resources']],
  [
    'a ConfigMap that is nowhere',
    [web(1, { containers: [container({ envFrom: [{ configMapRef: { name: 'settings' } }] })] })],
    [],
    ['container/missing-config'],
  ],
  [
    'a ConfigMap in the same input',
    [
      web(1, { containers: [container({ envFrom: [{ configMapRef: { name: 'settings' } }] })] }),
      object('v1', 'ConfigMap', 'settings'),
    ],
    [],
    [undefined],
  ],
  [
    "the project's node selector",
    [web(1)],
    [object('v1', 'Namespace', 'shop', {}, { annotations: { 'openshift.io/node-selector': 'region=east' } })],
    ['scheduling/node-affinity'],
  ],
  [
    'a namespace in the same input',
    [object('v1', 'Namespace', 'new'), pod('web', {}, { namespace: 'new' })],
    [],
    [undefined],
  ],
])('%s', ([, manifests, objects, expected]) => {
  const { status, codes, report } = predict(manifests, objects);
  expect(codes).toEqual(expected);
  expect(status).toBe(expected.some(Boolean) ? 1 : 0);
  expect(report.gaps[0].message).toMatch(/webhooks.*registry/);
});

test.for([
  ['no pod or workload', [object('v1', 'ConfigMap', 'settings')], []],
  ['has no containers', [object('apps/v1', 'Deployment', 'web', { spec: { containers: [container()] } })], []],
  ['but -n says', [pod('web', {}, { namespace: 'other' })], ['-n', 'shop']],
])('bad input is told: %s', ([words, manifests, more]) => {
  expect(predict(manifests, [], ...more)).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
});
