import { expect, test } from 'vitest';
import { prune } from '../../src/kube/kinds';
import { parseQuantity } from '../../src/kube/quantity';
import { allContainers } from '../../src/kube/requests';
import { editNodeAffinity, softenSpread } from '../../src/scheduler/edits';
import { withoutFoldedKeys } from '../../src/scheduler/label-keys';
import { lowerTo, lowered } from '../../src/scheduler/lower-request';
import { patchBetween } from '../../src/scheduler/patch';
import { asks, container, pod } from '../builders';

function patchOf(spec, edit) {
  const before = prune('Pod', pod('web', spec)).spec;
  return JSON.parse(JSON.stringify(patchBetween(before, edit(before))));
}

const lowering = (resource, room) => (spec) => {
  const found = lowerTo(prune('Pod', { spec }), resource, parseQuantity(room), allContainers(spec));
  return found ? lowered(spec, found) : spec;
};
const requests = (name, resource, amount) => ({ name, resources: { requests: { [resource]: amount } } });

test('a ceiling takes from the largest container first', () => {
  const spec = { containers: [asks({ cpu: '3' }), asks({ cpu: '1' }, { name: 'log' })] };
  expect(patchOf(spec, lowering('cpu', '3'))).toEqual({ containers: [requests('app', 'cpu', '2')] });
  expect(patchOf(spec, lowering('cpu', '1'))).toEqual({
    containers: [requests('app', 'cpu', '500m'), requests('log', 'cpu', '500m')],
  });
});

test('overhead cannot be lowered', () => {
  const spec = { containers: [asks({ cpu: '3' })], overhead: { cpu: '250m' } };
  expect(patchOf(spec, lowering('cpu', '1'))).toEqual({ containers: [requests('app', 'cpu', '750m')] });
  expect(patchOf(spec, lowering('cpu', '250m'))).toEqual({});
});

test("a device's limit follows its request, in whole devices", () => {
  const gpus = (count) => ({ requests: { 'a.com/gpu': count }, limits: { 'a.com/gpu': count } });
  expect(patchOf({ containers: [container({ resources: gpus('4') })] }, lowering('a.com/gpu', '2'))).toEqual({
    containers: [{ name: 'app', resources: gpus('2') }],
  });
});

test('a pod-level request is lowered itself', () => {
  expect(patchOf({ resources: { requests: { cpu: '5' } } }, lowering('cpu', '4'))).toEqual({
    resources: { requests: { cpu: '4' } },
  });
});

test('a list whose items share a merge key is replaced whole', () => {
  const [hard, soft] = ['DoNotSchedule', 'ScheduleAnyway'].map((whenUnsatisfiable) => ({
    topologyKey: 'zone',
    whenUnsatisfiable,
  }));
  expect(patchOf({ topologySpreadConstraints: [hard, soft] }, softenSpread(hard))).toEqual({
    topologySpreadConstraints: [soft, { $patch: 'replace' }],
  });
});

test("removing a term's last requirement removes the affinity, since an empty term matches nothing", () => {
  const only = { key: 'pool', operator: 'Exists' };
  const affinity = (required) => ({
    affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: required } },
  });
  expect(patchOf(affinity({ nodeSelectorTerms: [{ matchExpressions: [only] }] }), editNodeAffinity(only))).toEqual(
    affinity(null),
  );
});

test('only folded label keys are left out of a copy', () => {
  const constraint = (labelSelector) => ({
    topologySpreadConstraints: [{ topologyKey: 'zone', matchLabelKeys: ['track'], labelSelector }],
  });
  expect(patchOf(constraint({}), withoutFoldedKeys)).toEqual({});
  expect(
    patchOf(constraint({ matchExpressions: [{ key: 'track', operator: 'In', values: ['a'] }] }), withoutFoldedKeys),
  ).toEqual({
    topologySpreadConstraints: [{ topologyKey: 'zone', matchLabelKeys: null }],
  });
});
