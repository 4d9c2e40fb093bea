import { expect, test } from 'vitest';
import { prune } from '../../src/kube/kinds';
import { formatSelector, parseSelector, selects, selectsNode, tolerates } from '../../src/kube/selectors';
import { node } from '../builders';

const labels = { app: 'web', cores: '8', infra: '' };

test.for([
  ['app=web,cores', true],
  ['app==db', false],
  ['infra=', true],
  ['worker=', false],
  ['tier!=db', true],
  ['tier notin (db)', true],
  ['app in (db, web),!tier', true],
  ['cores>7,cores<9', true],
  ['cores>8', false],
  ['app>1', false],
  ['constructor', false],
  ['', true],
])('"%s" selects: %s, also once it is printed and read again', ([text, expected]) => {
  const selector = parseSelector(text);
  expect(selects(selector, labels)).toBe(expected);
  expect(selects(parseSelector(formatSelector(selector)), labels)).toBe(expected);
});

test.for(['app=web,', '!app=web', 'app in web', '=web'])('"%s" is malformed', (text) =>
  expect(parseSelector(text)).toBeUndefined(),
);

test('no selector matches nothing', () => expect(selects(undefined, labels)).toBe(false));

test('node terms are ORed, and an empty one matches nothing', () => {
  const matches = (...nodeSelectorTerms) => selectsNode({ nodeSelectorTerms }, prune('Node', node('n1', { labels })));
  const named = (name) => ({ matchFields: [{ key: 'metadata.name', operator: 'In', values: [name] }] });
  expect([matches({}), matches({}, named('n1')), matches(named('n2'))]).toEqual([false, true, false]);
});

test.for([
  [{ key: 'dedicated', value: 'gpu' }, true],
  [{ key: 'dedicated' }, false],
  [{ key: 'dedicated', operator: 'Exists' }, true],
  [{ operator: 'Exists' }, true],
  [{ operator: 'Exists', effect: 'NoExecute' }, false],
])('%j tolerates dedicated=gpu:NoSchedule: %s', ([toleration, expected]) => {
  expect(tolerates(toleration, { key: 'dedicated', value: 'gpu', effect: 'NoSchedule' })).toBe(expected);
});
