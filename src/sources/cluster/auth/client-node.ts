import { readFileSync } from 'node:fs';
import type { RequestOptions } from 'node:https';
import type { User as ClientNodeUser } from '@kubernetes/client-node';
// The package's index would load the generated API, which takes over a second.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { NoAnswerError } from '../../../errors';
import { errorCode } from '../http/errors';
import type { TlsSettings } from '../http/tls';
import { basicAuth } from '../http/transport';
import type { ClusterEntry } from './kubeconfig';

/** What a KubeConfig adds to each request. */
export interface Credentials {
  tls: TlsSettings;
  authorization?: string;
  /** A custom authenticator may add others. */
  headers?: Record<string, string>;
  /** When to obtain them again, by this machine's clock. */
  expires?: number;
}

type Applied = RequestOptions & Partial<Record<'ca' | 'cert' | 'key', Buffer | string>> & Pick<Credentials, 'headers'>;

export function toKubeConfig(cluster: ClusterEntry, user: Omit<ClientNodeUser, 'name'> = {}): KubeConfig {
  const { 'certificate-authority-data': caData, 'certificate-authority': caFile } = cluster;
  const { server = '', 'insecure-skip-tls-verify': skipTLSVerify, 'tls-server-name': tlsServerName } = cluster;
  // Given both, client-node would take the file.
  const ca = caData ? { caData } : { caFile };
  const kubeConfig = new KubeConfig();
  kubeConfig.loadFromClusterAndUser(
    { name: 'cluster', server, ...ca, skipTLSVerify, tlsServerName },
    { name: 'user', ...user },
  );
  return kubeConfig;
}

export async function applyKubeConfig(kubeConfig: KubeConfig): Promise<Credentials> {
  const options: Applied = {};
  await kubeConfig.applyToHTTPSOptions(options).catch((error: unknown) => {
    const { certFile, keyFile } = kubeConfig.getCurrentUser() ?? {};
    const { caFile } = kubeConfig.getCurrentCluster() ?? {};
    const files = { 'certificate authority': caFile, 'client certificate': certFile, 'client key': keyFile };
    // client-node's error does not say what the file was for.
    for (const [what, path] of Object.entries(files)) if (path) readCredentialFile(what, path);
    // Its message is not passed on: it may quote what a login plugin printed.
    throw new NoAnswerError('The KubeConfig could not obtain its credentials.', { cause: error });
  });
  const { ca, cert, key, servername, rejectUnauthorized, auth } = options;
  const { Authorization: bearer, ...headers } = options.headers ?? {};
  return {
    tls: { ca: ca?.toString(), cert: cert?.toString(), key: key?.toString(), servername, rejectUnauthorized },
    authorization: bearer?.trim() ?? (auth ? basicAuth(auth) : undefined),
    headers,
  };
}

/** Reads a file that a kubeconfig names, or says which one cannot be read. */
export function readCredentialFile(what: string, path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new NoAnswerError(`Cannot read the ${what} ${path} (${errorCode(error)}).`);
  }
}
