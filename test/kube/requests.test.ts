import { expect, test } from 'vitest';
import { prune } from '../../src/kube/kinds';
import { formatQuantity } from '../../src/kube/quantity';
import { isBestEffort, podLimits, podRequests } from '../../src/kube/requests';
import { asks, container, pod } from '../builders';

const cpu = (amount, name = 'app', more = {}) => asks({ cpu: amount }, { name, ...more });
const sidecar = (amount) => cpu(amount, 'sidecar', { restartPolicy: 'Always' });
const resized = (amount, more = {}) => ({
  containerStatuses: [{ name: 'app', resources: { requests: { cpu: amount } } }],
  ...more,
});

test.for([
  ['containers add up', { containers: [cpu('100m'), cpu('0.2', 'log')] }, {}, '300m'],
  ['an init container counts on its own', { initContainers: [cpu('2', 'init')], containers: [cpu('1')] }, {}, '2'],
  ['a sidecar adds to the containers', { initContainers: [sidecar('1')], containers: [cpu('1')] }, {}, '2'],
  [
    'and to a later init container',
    { initContainers: [sidecar('1'), cpu('2', 'init')], containers: [cpu('1')] },
    {},
    '3',
  ],
  [
    'but not to an earlier one',
    { initContainers: [cpu('2', 'init'), sidecar('500m')], containers: [cpu('1')] },
    {},
    '2',
  ],
  [
    'a pod-level request replaces the sum, and overhead is added',
    { resources: { requests: { cpu: '3' } }, overhead: { cpu: '250m' }, containers: [cpu('1')] },
    {},
    '3250m',
  ],
  ['a pod that is shrinking holds its old size', { containers: [cpu('1')] }, resized('2'), '2'],
  ['a pod that is growing holds its new size', { containers: [cpu('3')] }, resized('2'), '3'],
  [
    'unless that is infeasible',
    { containers: [cpu('3')] },
    resized('2', { conditions: [{ type: 'PodResizePending', reason: 'Infeasible' }] }),
    '2',
  ],
])('%s', ([, spec, status, expected]) => {
  expect(formatQuantity(podRequests(prune('Pod', { ...pod('web', spec), status })).get('cpu'), 'cpu')).toBe(expected);
});

test('overhead adds only to limits that are set', () => {
  const spec = {
    overhead: { cpu: '1', memory: '1Mi' },
    containers: [container({ resources: { limits: { cpu: '1' } } })],
  };
  expect([...podLimits(prune('Pod', pod('web', spec)))]).toEqual([['cpu', 2000n]]);
});

test('only CPU and memory lift a pod out of BestEffort', () => {
  const asking = (requests) => isBestEffort(prune('Pod', pod('web', { containers: [asks(requests)] })));
  expect([asking({ 'ephemeral-storage': '1Gi', cpu: '0' }), asking({ memory: '1Mi' })]).toEqual([true, false]);
});
