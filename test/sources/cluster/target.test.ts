// test/cluster/connection.test.ts compares these choices with the real kubectl's.
import { describe, expect, test } from 'vitest';
import { NoAnswerError } from '../../../src/errors';
import { proxyFor } from '../../../src/sources/cluster/http/proxy';
import { chooseTarget } from '../../../src/sources/cluster/target';
import { kubeconfig, scratch } from './mock-server';

const server = 'https://api.example.com';

describe('inside a pod', () => {
  function choose(config, flags = {}, env = {}) {
    const { dir, write } = scratch();
    write('token', 'abc');
    write('namespace', 'home\n');
    const pod = { KUBERNETES_SERVICE_HOST: 'fd00::1', KUBERNETES_SERVICE_PORT: '443' };
    const target = chooseTarget(flags, { KUBECONFIG: write('config', config), ...pod, ...env }, dir);
    return [target.server.origin, target.user.tokenFile !== undefined, target.namespace];
  }

  test('the service account is used when nothing else names a server', () => {
    expect(choose('')).toEqual(['https://[fd00::1]', true, 'home']);
    expect(choose('', {}, { POD_NAMESPACE: 'other' })[2]).toBe('other');
  });

  test("its token goes to no other server, but its namespace fills in for the context's", () => {
    expect(choose(kubeconfig({ server }))).toEqual([server, false, 'home']);
    expect(choose(kubeconfig({ server }, {}, { namespace: 'default' }))[2]).toBe('default');
    expect(choose('', { server })).toEqual([server, false, 'home']);
  });

  test('a context that does not exist is no reason to use it', () =>
    expect(() => choose('', { context: 'prod' })).toThrow('no context "prod"'));
});

test('--token beats a token file, which kubectl 1.34 lets win', () => {
  const KUBECONFIG = scratch().write('config', kubeconfig({ server }, { tokenFile: 'token' }));
  expect(chooseTarget({ token: 'given' }, { KUBECONFIG }).user).toMatchObject({ token: 'given', tokenFile: undefined });
});

test.each([
  ['', {}, /^No kubeconfig names a cluster\./],
  [{ ...kubeconfig({ server }), 'current-context': '' }, {}, /^No current context is set in .*--context\.$/],
  [kubeconfig({ server }), { context: 'mian' }, /no context "mian"\. Did you mean main\?$/],
  [kubeconfig({ server }, {}, { cluster: 'gone' }), {}, /^The context "main" in .* leads to no server\.$/],
  [kubeconfig({ server: 'ftp://me:hunter2@host' }), {}, /is not a URL/],
  ['users:\n- user:\n    token: *hunter2\n', {}, /is not valid YAML \(line 3\)\.$/],
  ['hunter2', {}, /is not a kubeconfig\.$/],
  [{ kind: 'Pod' }, {}, /is not a kubeconfig\.$/],
  ['', { kubeconfig: '/no/such/file' }, /^There is no kubeconfig at \/no\/such\/file\.$/],
])('%j with %j gets one clear line', (config, flags, message) => {
  const choose = () => chooseTarget(flags, { KUBECONFIG: scratch().write('config', config) });
  expect(choose).toThrow(NoAnswerError);
  expect(choose).toThrow(message);
  expect(choose).not.toThrow('hunter2');
});

test.each([
  ['api.example.com', '', true],
  ['api.example.com', '*', false],
  ['api.example.com', 'other.org, EXAMPLE.com', false],
  ['example.com', 'example.com', false],
  ['example.com', '.example.com', true],
  ['api.example.com', '*.example.com', false],
  ['badexample.com', 'example.com', true],
  ['example.com:6443', 'example.com:6443', false],
  ['example.com', 'example.com:6443', true],
  ['10.1.2.3', '10.0.0.0/8', false],
  ['11.1.2.3', '10.0.0.0/8,2.3,11.0.0.0/99,11.0.0.0/', true],
  ['[fd00::1]', 'fd00::/64', false],
  ['[fd00::1]:6443', '[fd00::1]:6443', false],
  ['localhost', '', false],
  ['127.0.0.2', '', false],
])('%s with NO_PROXY=%s is proxied: %s', (host, exempt, isProxied) => {
  const env = { https_proxy: 'proxy:3128', HTTP_PROXY: 'plain:80', no_proxy: exempt };
  expect(proxyFor(new URL(`https://${host}`), undefined, env)?.host).toBe(isProxied ? 'proxy:3128' : undefined);
});
