import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import tls from 'node:tls';
import { NoAnswerError } from '../../errors';
import type { Cluster } from './kubeconfig';

/** Where Go looks for the machine's trusted authorities, which hold a company's own. Node's built-in list does not. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

export function readNamedFile(what: string, path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new NoAnswerError(`Cannot read the ${what} ${path} (${(error as NodeJS.ErrnoException).code ?? 'error'}).`);
  }
}

/** A kubeconfig gives each certificate or key inline, in base64, or as a file. */
export function readPem(what: string, data: string | undefined, path: string | undefined): string | undefined {
  if (data !== undefined) return Buffer.from(data, 'base64').toString();
  return path === undefined ? undefined : readNamedFile(what, path);
}

export const authorityOf = (cluster: Cluster): string | undefined =>
  readPem('certificate authority', cluster['certificate-authority-data'], cluster['certificate-authority']);

function systemAuthorities(): string[] {
  const { SSL_CERT_FILE: chosen, NODE_EXTRA_CA_CERTS: extra } = process.env;
  const bundle = chosen ?? SYSTEM_BUNDLES.find(existsSync);
  // Since Node 22.15 the stores of macOS and Windows can be read too.
  const { getCACertificates } = tls as { getCACertificates?: (store: string) => string[] };
  const files = [bundle, extra].flatMap((path) => (path && existsSync(path) ? readNamedFile('file', path) : []));
  const stored = process.platform === 'linux' ? [] : (getCACertificates?.('system') ?? []);
  return [...files, ...stored, ...(bundle ? [] : tls.rootCertificates)];
}

export function tlsOptions(cluster: Cluster, { cert, key }: { cert?: string; key?: string }): tls.ConnectionOptions {
  const { 'insecure-skip-tls-verify': insecure, 'tls-server-name': name } = cluster;
  const authority = authorityOf(cluster);
  if (authority && insecure) {
    throw new NoAnswerError('A certificate authority and insecure-skip-tls-verify cannot be used together.');
  }
  const ca = insecure ? [] : (authority ?? systemAuthorities());
  return {
    secureContext: secureContext({ ca, cert, key }),
    rejectUnauthorized: !insecure,
    ...(name && {
      servername: isIP(name) ? '' : name,
      checkServerIdentity: (_, certificate) => tls.checkServerIdentity(name, certificate),
    }),
  };
}

function secureContext(options: tls.SecureContextOptions): tls.SecureContext {
  try {
    // Go trusts an intermediate authority without its root.
    return tls.createSecureContext({ ...options, allowPartialTrustChain: true });
  } catch {
    throw new NoAnswerError('The client certificate or its key is damaged, or they do not belong together.');
  }
}
