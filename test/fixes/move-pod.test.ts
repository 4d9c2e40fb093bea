// A fix may send a pod only to a node that the scheduler would give it.
import { expect, test } from 'vitest';
import { existingPodContext } from '../../src/diagnose/existing-pod';
import { keepOffNode, moveToNodes } from '../../src/fixes/move-pod';
import { View } from '../../src/snapshot/view';
import { asks, container, node, object } from '../builders';
import { analyse, context, outsideNamespace, running, waiting } from '../world';

const port = { ports: [{ containerPort: 80, hostPort: 80 }] };
const onNodeB = (name: string, spec) => running(name, { nodeName: 'node-b', ...spec });
const ASKS = { containers: [asks({ cpu: '2' }, port)] };

function summaries(objects, build, { spec = ASKS, forbids = undefined } = {}) {
  const analysis = (snapshot) => {
    const view = new View(snapshot);
    const pod = view.get('Pod', 'web', 'shop').value;
    return pod ? build(existingPodContext(view, context, pod)).map(({ summary }) => summary) : [];
  };
  return analyse([waiting('web', spec), node('node-a'), ...objects], analysis, forbids);
}
const keepOff = (ctx) => keepOffNode(ctx, 'node-a');
const moveToB = (ctx) => moveToNodes(ctx, ctx.view.list('Node').items.slice(1), 'where it works');

test.for([
  ['is too small', [node('node-b', { cpu: '1' })]],
  ['is full', [node('node-b'), onNodeB('big', { containers: [asks({ cpu: '3' })] })]],
  ['has its host port taken', [node('node-b'), onNodeB('proxy', { containers: [container(port)] })]],
  ['is cordoned', [node('node-b', { unschedulable: true })]],
  ['is tainted', [node('node-b', { taints: [{ key: 'gpu', effect: 'NoSchedule' }] })]],
])('no move is offered where the only other node %s', ([, objects]) => {
  expect(summaries(objects, keepOff)).toEqual([]);
  expect(summaries(objects, moveToB)).toEqual([]);
});

test("no move is offered to a node that cannot reach the pod's volume", () => {
  const matchExpressions = [{ key: 'kubernetes.io/hostname', operator: 'In', values: ['node-a'] }];
  const objects = [
    node('node-b'),
    object(
      'v1',
      'PersistentVolumeClaim',
      'data',
      { spec: { volumeName: 'disk' }, status: { phase: 'Bound' } },
      { annotations: { 'pv.kubernetes.io/bind-completed': 'yes' } },
    ),
    object('v1', 'PersistentVolume', 'disk', {
      spec: { nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions }] } } },
    }),
  ];
  const spec = { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] };
  expect(summaries(objects, keepOff, { spec })).toEqual([]);
});

test('the one node that can take it is named', () => {
  const nodes = [node('node-b', { cpu: '1' }), node('node-c')];
  expect(summaries(nodes, keepOff)).toEqual(['Keep the pod off node-a, which leaves node-c']);
  expect(summaries(nodes, moveToB)).toEqual(['Run the pod on node-c, where it works']);
});

test('with the nodes out of sight, no node is promised', () => {
  expect(summaries([node('node-b')], keepOff, { forbids: outsideNamespace })).toEqual([
    'Keep the pod off node-a, if it can run on another node',
  ]);
});
