// Exec plugins and OIDC with no cluster. test/cluster/connection.test.ts compares them with the real kubectl.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { NoAnswerError } from '../../../src/errors';
import { obtainCredentials } from '../../../src/sources/cluster/auth/credentials';
import { chooseTarget } from '../../../src/sources/cluster/target';
import { kubeconfig, scratch, send, serve } from './mock-server';

/** Obtaining credentials does not contact it. */
const server = 'https://127.0.0.1:1';
const base64 = (value: string) => Buffer.from(value).toString('base64');
const credentialsIn = (KUBECONFIG: string, flags = {}) => obtainCredentials(chooseTarget(flags, { KUBECONFIG }));
const credentialsOf = (user, cluster = {}) =>
  credentialsIn(scratch().write('config', kubeconfig({ server, ...cluster }, user)));

describe('what is written down', () => {
  test('inline data beats a file, which client-node would let win', async () => {
    const user = {
      'client-certificate-data': base64('CERT'),
      'client-certificate': 'none',
      'client-key-data': base64('KEY'),
      'client-key': 'none',
    };
    const { tls } = await credentialsOf(user, {
      'certificate-authority-data': base64('CA'),
      'certificate-authority': 'none',
    });
    expect(tls).toEqual({ ca: 'CA', cert: 'CERT', key: 'KEY' });
  });

  test.for([
    [
      { 'client-certificate': 'none', 'client-key-data': 'eA==' },
      {},
      /^Cannot read the client certificate .*none \(ENOENT\)\.$/,
    ],
    [{ 'client-certificate-data': 'eA==', 'client-key': 'none' }, {}, /^Cannot read the client key /],
    [{}, { 'certificate-authority': 'none' }, /^Cannot read the certificate authority /],
    [{ tokenFile: 'none' }, {}, /^Cannot read the token file /],
    [{ 'client-certificate-data': 'eA==' }, {}, /no client key/],
  ])('%j with %j gets one clear line', ([user, cluster, message]) =>
    expect(credentialsOf(user, cluster)).rejects.toThrow(message),
  );
});

describe('an exec plugin', () => {
  /** The plugin is Node, running `code`, in which `print(status)` prints a credential. */
  const exec = (code: string, more = {}) => ({
    exec: {
      apiVersion: 'client.authentication.k8s.io/v1',
      command: process.execPath,
      args: ['-e', `const print = (status) => console.log(JSON.stringify({ status })); ${code}`],
      interactiveMode: 'Never',
      ...more,
    },
  });

  test('gets its variables, and gives a token with its expiry', async () => {
    const user = exec(`print({ token: process.env.WHO, expirationTimestamp: '2030-01-01T00:00:00Z' })`, {
      env: [{ name: 'WHO', value: 'me' }],
    });
    expect(await credentialsOf(user)).toMatchObject({ authorization: 'Bearer me', expires: Date.UTC(2030, 0) });
  });

  test('gives a client certificate', async () => {
    const { tls, authorization } = await credentialsOf(
      exec(`print({ clientCertificateData: 'CERT', clientKeyData: 'KEY' })`),
    );
    expect([tls, authorization]).toEqual([{ cert: 'CERT', key: 'KEY' }, undefined]);
  });

  test.for([true, false])('gets the cluster in KUBERNETES_EXEC_INFO if it asks: %s', async (provideClusterInfo) => {
    const user = exec('print({ token: process.env.KUBERNETES_EXEC_INFO })', { provideClusterInfo });
    const { authorization } = await credentialsOf(user, { 'certificate-authority-data': base64('CA') });
    const cluster = { server, 'certificate-authority-data': base64('CA'), config: null };
    expect(JSON.parse(authorization.replace('Bearer ', ''))).toEqual({
      kind: 'ExecCredential',
      apiVersion: 'client.authentication.k8s.io/v1',
      spec: { interactive: false, ...(provideClusterInfo && { cluster }) },
    });
  });

  test('is not run beside a token, or for a server with no TLS', async () => {
    const failing = exec('process.exit(1)');
    expect(await credentialsOf({ ...failing, token: 'written' })).toMatchObject({ authorization: 'Bearer written' });
    expect(await credentialsOf(failing, { server: 'http://127.0.0.1:1' })).toEqual({ tls: {} });
  });

  test.for([
    [exec(`console.log('hunter2'); process.exitCode = 7`), 'failed (exit 7). Log in again.'],
    [exec(`console.log('hunter2')`), 'printed no credential.'],
    [exec(`print({ clientCertificateData: 'hunter2' })`), 'printed no credential.'],
    [exec('', { command: './none', installHint: 'Get\nit.' }), 'is not installed. Get it.'],
  ])('that fails is not quoted (%$)', async ([user, ending]) => {
    const error = await credentialsOf(user).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(NoAnswerError);
    expect(error.message).toContain(ending);
    expect(error.message).not.toContain('hunter2');
  });
});

describe('OIDC', () => {
  const jwt = (exp: number) =>
    ['{}', JSON.stringify({ exp }), 'x'].map((part) => base64(part).replaceAll('=', '')).join('.');
  const [expired, valid] = [jwt(1), jwt(4e9)];
  const renew = () => [{ id_token: valid, refresh_token: 'second' }];

  /** An issuer whose token endpoint replies with `reply(grant)`, and a kubeconfig in YAML that names it. */
  async function setUp(reply = renew, tokens = `id-token: ${expired}, refresh-token: first`) {
    const grants = [];
    const issuer = await serve(async (request, response) => {
      if (request.method === 'GET') return send(response, { token_endpoint: `${issuer.url}/token` });
      const form = Object.fromEntries(new URLSearchParams(await text(request)));
      grants.push({ ...form, header: request.headers.authorization });
      send(response, ...reply(grants.at(-1)));
    });
    const before = `# mine
current-context: main
contexts: [{ name: main, context: { cluster: main, user: main } }]
clusters: [{ name: main, cluster: { server: "${server}" } }]
users:
  - name: main
    user:
      auth-provider:
        name: oidc
        config: { idp-issuer-url: "${issuer.url}", client-id: cli, client-secret: "a:b", ${tokens} }
`;
    const { write } = scratch();
    const path = write('config', before, 0o640);
    return { issuer, grants, write, path, before, content: () => readFileSync(path, 'utf8') };
  }

  test('a valid token is used as it is', async () => {
    const { issuer, path } = await setUp(renew, `id-token: ${valid}`);
    expect(await credentialsIn(path)).toMatchObject({ authorization: `Bearer ${valid}`, expires: 4e12 - 10_000 });
    expect(issuer.requests).toEqual([]);
  });

  test('an expired one is renewed once, and only the tokens change in the file', async () => {
    const { grants, path, before, content } = await setUp();
    const { mode } = statSync(path);
    for (let run = 0; run < 2; run++) expect((await credentialsIn(path)).authorization).toBe(`Bearer ${valid}`);
    expect(grants).toEqual([
      { grant_type: 'refresh_token', refresh_token: 'first', header: `Basic ${base64('cli:a%3Ab')}` },
    ]);
    expect(content()).toBe(before.replace(expired, valid).replace('first', 'second'));
    expect([statSync(path).mode, existsSync(`${path}.lock`)]).toEqual([mode, false]);
  });

  test('a provider that refuses the header gets the client in the form', async () => {
    const { grants, path } = await setUp((grant) => (grant.header ? [{ error: 'invalid_client' }, 401] : renew()));
    await credentialsIn(path);
    expect(grants[1]).toMatchObject({ client_id: 'cli', client_secret: 'a:b', header: undefined });
  });

  test('the refresh token stays if no new one comes', async () => {
    const { path, before, content } = await setUp(() => [{ id_token: valid }]);
    await credentialsIn(path);
    expect(content()).toBe(before.replace(expired, valid));
  });

  test.for([
    [{ error: 'invalid_grant' }, 400],
    [{}, 200],
  ])('a reply of %j leaves the file as it was', async (reply) => {
    const { path, before, content } = await setUp(() => reply);
    await expect(credentialsIn(path)).rejects.toThrow(/did not renew it .*Log in again\.$/);
    expect([content(), existsSync(`${path}.lock`)]).toEqual([before, false]);
  });

  test('the refresh token is not spent while kubectl holds the lock', async () => {
    const { issuer, path, write } = await setUp();
    const lock = write('config.lock', 'theirs');
    await expect(credentialsIn(path)).rejects.toThrow('config.lock exists');
    expect([issuer.requests, readFileSync(lock, 'utf8')]).toEqual([[], 'theirs']);
  });
});
