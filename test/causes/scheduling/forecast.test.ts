import { expect, test } from 'vitest';
import { predict } from '../../../src/diagnose/predict';
import { prune } from '../../../src/kube/kinds';
import { node, object, pod, workload } from '../../builders';
import { analyse, context, outsideNamespace, ownedBy, stored } from '../../world';
import { ZONE, at, codesOf, disk, fixesOf, inZone, listens, mounts, rule, tainted, wants } from './parts';

/** Asks `-f` about manifests, and returns the last one's diagnosis. */
function foresee(manifests, cluster, forbids = undefined) {
  const subjects = manifests.map((manifest) => prune(manifest.kind, stored(manifest)));
  const { report } = analyse(
    [object('v1', 'Namespace', 'shop'), object('v1', 'ServiceAccount', 'default'), ...cluster],
    (snapshot) => predict(snapshot, context, subjects),
    forbids,
  );
  return report.items.find(({ subject }) => subject.name === manifests.at(-1).metadata.name);
}

const two = [node('n1'), node('n2')];
const web = (spec, replicas, kind = 'Deployment', more = {}) => workload(kind, 'web', spec, { replicas, ...more });
const own = (owner, nodeName, spec) =>
  ownedBy(owner, at(nodeName, `web-${nodeName}`, spec, { labels: { app: 'web' } }));

test('each replica counts against the next', () => {
  expect(codesOf(foresee([web(wants({ cpu: '1500m' }), 4)], two))).toEqual([]);
  const [finding] = foresee([web(wants({ cpu: '1500m' }), 7)], two).findings;
  expect(finding.summary).toMatch(/^Only 4 of 7 pods would fit/);
  expect(fixesOf(finding)).toContain('Ask for 3 replicas fewer');
});

test('a fix must place all the replicas', () => {
  const cluster = [node('n1'), tainted('n2', 'spot')];
  const offered = (replicas) =>
    foresee([web(listens(80), replicas)], cluster)
      .findings.flatMap(fixesOf)
      .filter((summary) => summary.startsWith('Tolerate'));
  expect(offered(2)).toEqual(['Tolerate spot:NoSchedule; all 2 pods then fit']);
  expect(offered(3)).toEqual([]);
});

test('replicas repel each other', () => {
  expect(codesOf(foresee([web(rule('podAntiAffinity', 'web'), 3)], two))).toEqual(['scheduling/pod-anti-affinity']);
});

test('earlier manifests take their room first', () => {
  const db = workload('Deployment', 'db', wants({ cpu: '3' }), { replicas: 2 });
  expect(codesOf(foresee([db, web(wants({ cpu: '2' }), 1)], two))).toEqual(['scheduling/resources']);
});

test('an update takes the place of the old pods, unless it must surge', () => {
  const present = web(listens(80), 1);
  const cluster = [node('n1'), present, own(present, 'n1', listens(80))];
  const changed = { ...listens(80), nodeSelector: { 'kubernetes.io/hostname': 'n1' } };
  expect(codesOf(foresee([web(changed, 1)], cluster))).toEqual(['scheduling/rollout-deadlock']);
  expect(codesOf(foresee([web(changed, 1, 'Deployment', { strategy: { type: 'Recreate' } })], cluster))).toEqual([]);
});

test("a DaemonSet must fit each of its nodes, cordoned ones too, and is not in its own pods' way", () => {
  const daemons = web(listens(80), undefined, 'DaemonSet');
  const cluster = [
    node('n1'),
    node('n2', { unschedulable: true }),
    tainted('n3', 'spot'),
    at('n3', 'router', listens(80)),
  ];
  expect(codesOf(foresee([daemons], [...cluster, daemons, own(daemons, 'n1', listens(80))]))).toEqual([]);
  const [finding] = foresee([daemons], [...cluster, at('n2', 'proxy', listens(80))]).findings;
  expect(finding.summary).toBe('Only 1 of 2 pods would fit. Host port 80 is taken on n2, by shop/proxy.');
});

test("only a StatefulSet's first replica is held by the first claim", () => {
  const required = { nodeSelectorTerms: [{ matchExpressions: [{ key: ZONE, operator: 'In', values: ['a'] }] }] };
  const set = web(listens(80), 2, 'StatefulSet', { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: {} }] });
  const { findings } = foresee(
    [set],
    [inZone('n1', 'a'), inZone('n2', 'b'), ...disk('data-web-0', { nodeAffinity: { required } })],
  );
  expect(findings.filter(({ code }) => /^scheduling|node-conflict/.test(code))).toEqual([]);
});

test('a claim that is missing hides no other failure', () => {
  expect(codesOf(foresee([pod('web', { ...mounts('data'), ...wants({ cpu: '9' }) })], two))).toContain(
    'scheduling/resources',
  );
});

test('a pod that would preempt is a warning', () => {
  const item = foresee(
    [pod('web', { ...wants({ cpu: '2' }), priority: 10 })],
    [node('n1'), at('n1', 'batch', wants({ cpu: '3' }))],
  );
  expect([item.verdict, codesOf(item)]).toEqual(['starting', ['scheduling/preempting']]);
});

test('nothing is claimed of nodes that cannot be read', () => {
  expect(codesOf(foresee([web(wants({ cpu: '9' }), 1)], two, outsideNamespace))).toEqual([]);
});
