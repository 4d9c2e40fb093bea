import { messageOf } from '../../errors';
import { KINDS, isApiObject } from '../../kube/kinds';
import { SECOND } from '../../kube/time';
import { describeQuery, type Failure, type Query } from '../../snapshot/query';
import type { Connection } from './connection';
import { Garbled, Refusal, Silence, codeOf, isDropped } from './problem';

const LONGEST_QUOTE = 160;

const NETWORK: [RegExp, string][] = [
  [/^ECONNREFUSED$/, 'the connection was refused'],
  [/^(ENOTFOUND|EAI_)/, 'its name does not resolve'],
  [/^E(HOST|NET)UNREACH$/, 'there is no route to it'],
  [/^ETIMEDOUT$/, 'the connection timed out'],
  [/^CERT_HAS_EXPIRED$/, 'its certificate has expired'],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, 'its certificate is for another name'],
  [/SELF_SIGNED|^UNABLE_TO_(VERIFY|GET_ISSUER)|^CERT_SIGNATURE/, 'its certificate is from an unknown authority'],
  [/^ERR_SSL_.*ALERT.*(CERTIFICATE|UNKNOWN_CA)/, 'it did not accept the client certificate'],
  [/^EPROTO$|^ERR_SSL_/, 'the TLS handshake failed'],
  [/^HPE_/, 'its reply is not HTTP'],
];

function quote(connection: Connection, text: string): string {
  const line = connection.redact(text).replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line;
}

/** Why a read failed, as one sentence for the user. */
export function failureOf(problem: unknown, query: Query, connection: Connection): Failure {
  const what = describeQuery(query);
  const { address, proxy } = connection;
  const isKubelet = !isApiObject(query.kind);
  const unreachable = (why: string): Failure => ({ reason: 'unreachable', message: `Could not read ${what}: ${why}.` });
  if (problem instanceof Refusal) return refusal(problem, query, connection);
  if (problem instanceof Garbled) {
    const message = `Could not read ${what}: the reply from ${address} is cut short or is not Kubernetes' own.`;
    return { reason: 'unreadable', message };
  }
  const server = proxy ? `${address} (through the proxy ${proxy.host})` : address;
  if (problem instanceof Silence) {
    const seconds = Math.round(problem.patience / SECOND);
    const wait = seconds > 0 ? `${seconds}s` : `${problem.patience}ms`;
    return unreachable(`${isKubelet ? 'the kubelet' : server} did not answer in ${wait}`);
  }
  if (isDropped(problem)) return unreachable(`${server} dropped the connection`);
  const why = NETWORK.find(([code]) => code.test(codeOf(problem)))?.[1] ?? quote(connection, messageOf(problem));
  return { reason: 'unreachable', message: `Could not reach ${server} to read ${what}: ${why}.` };
}

function refusal({ code, status, headers }: Refusal, query: Query, connection: Connection): Failure {
  const what = describeQuery(query);
  const { address } = connection;
  const { resource } = KINDS[query.kind];
  const said = quote(connection, status?.message ?? '');
  const because = (reason: Failure['reason'], why: string): Failure => ({
    reason,
    message: `Could not read ${what}: ${why}.`,
  });
  if (code === 401) {
    if (!isApiObject(query.kind) && !status) return because('forbidden', 'the kubelet does not trust the API server');
    return because('forbidden', `your credentials for ${address} have expired or are not valid. Log in again`);
  }
  if (code === 403) {
    if (said.includes('cannot impersonate')) return because('forbidden', 'you may not impersonate that user or group');
    if (said.includes('"system:anonymous"')) return because('forbidden', `you are not logged in to ${address}`);
    const right = `${query.name === undefined ? 'list' : 'get'} on ${resource}`;
    return { reason: 'forbidden', message: `You may not read ${what} (needs ${right}).` };
  }
  if (code === 429) return because('unreachable', `${address} is overloaded (429)`);
  if (code >= 300 && code < 400) {
    const { location = '' } = headers;
    const elsewhere = URL.canParse(location) ? ` to ${new URL(location).host}` : '';
    return because('unreachable', `${address} redirects${elsewhere}, and credentials never follow a redirect`);
  }
  if (code === 404 && !status?.details.name) {
    return because('unreachable', `${address} answered 404, as a proxy or a wrong server address would`);
  }
  return because(code >= 500 ? 'unreachable' : 'unreadable', `${address} answered ${code}${said && ` (${said})`}`);
}
