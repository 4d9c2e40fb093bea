import { NoAnswerError } from '../../errors';
import { MINUTE } from '../../kube/time';
import type { User } from './kubeconfig';
import { basic } from './route';
import type { Target } from './target';
import { readNamedFile, readPem } from './tls';

export interface Credentials {
  authorization?: string;
  cert?: string;
  key?: string;
  /** When to obtain them again, by this machine's clock. */
  expires?: number;
}

function bearer(token: string | undefined): string | undefined {
  if (token && !/^[ -~]+$/.test(token.trim())) throw new NoAnswerError('The token holds characters that no token has.');
  return token ? `Bearer ${token.trim()}` : undefined;
}

/** In kubectl's order: what is written down wins, and only otherwise does a login plugin run. */
export async function obtainCredentials(target: Target): Promise<Credentials> {
  const { server, user } = target;
  // kubectl sends no credentials in the clear.
  if (server.protocol !== 'https:') return {};
  const written = { ...certificateOf(user), ...authorizationOf(user) };
  if (written.authorization) return written;
  if (user.exec && !written.cert) {
    const { token, ...rest } = (await import('./exec-plugin')).runExecPlugin(user.exec, target.cluster);
    return { ...rest, authorization: bearer(token) };
  }
  const provider = user['auth-provider']?.name;
  if (provider === undefined) return written;
  if (provider !== 'oidc') {
    throw new NoAnswerError(`The "${provider}" auth-provider is gone from kubectl too. Switch to its exec plugin.`);
  }
  const { token, expires } = await (await import('./oidc')).oidcToken(user);
  return { ...written, authorization: bearer(token), expires };
}

function certificateOf(user: User): Credentials {
  const cert = readPem('client certificate', user['client-certificate-data'], user['client-certificate']);
  if (!cert) return {};
  const key = readPem('client key', user['client-key-data'], user['client-key']);
  if (!key) throw new NoAnswerError('The client certificate comes with no client key.');
  return { cert, key };
}

function authorizationOf({ token, tokenFile, username, password }: User): Credentials {
  if (username ?? password) {
    if (token ?? tokenFile) throw new NoAnswerError('Give a token or a user name and password, not both.');
    return { authorization: basic(username ?? '', password ?? '') };
  }
  if (tokenFile === undefined) return { authorization: bearer(token) };
  try {
    // A mounted token is rotated, so a long watch reads it again.
    return { authorization: bearer(readNamedFile('token file', tokenFile)), expires: Date.now() + MINUTE };
  } catch (error) {
    if (token) return { authorization: bearer(token) };
    throw error;
  }
}

export function impersonationHeaders(user: User): Record<string, string | string[]> {
  const { as, 'as-uid': uid, 'as-groups': groups = [], 'as-user-extra': extra = {} } = user;
  // Node writes headers as Latin-1, and the server reads UTF-8.
  const bytes = (value: string): string => Buffer.from(value).toString('latin1');
  const headers: [string, string[]][] = [
    ['Uid', uid ? [uid] : []],
    ['Group', groups],
    ...Object.entries(extra).map(([key, values]): [string, string[]] => [`Extra-${encodeURIComponent(key)}`, values]),
  ];
  const given = headers.filter(([, values]) => values.length > 0);
  if (as === undefined && given.length > 0) throw new NoAnswerError('To impersonate a group or a UID, give --as too.');
  if (as !== undefined) given.push(['User', [as]]);
  return Object.fromEntries(given.map(([key, values]) => [`Impersonate-${key}`, values.map(bytes)]));
}
