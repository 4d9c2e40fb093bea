import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import tls from 'node:tls';
import { ifPossible, NoAnswerError } from '../../../errors';

/** Where Go looks for the machine's trusted authorities, which hold a company's own. Node's built-in list does not. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** What a kubeconfig says of TLS. Certificates and keys are PEM. */
export interface TlsSettings {
  ca?: string;
  cert?: string;
  key?: string;
  servername?: string;
  rejectUnauthorized?: boolean;
}

function systemAuthorities(): string[] {
  const { SSL_CERT_FILE: chosen, NODE_EXTRA_CA_CERTS: extra } = process.env;
  const bundle = chosen ?? SYSTEM_BUNDLES.find(existsSync);
  // Since Node 22.15 the stores of macOS and Windows can be read too.
  const { getCACertificates } = tls as { getCACertificates?: (store: string) => string[] };
  const files = [bundle, extra].flatMap((path) => (path && existsSync(path) ? readFileSync(path, 'utf8') : []));
  const stored = process.platform === 'linux' ? [] : (getCACertificates?.('system') ?? []);
  return [...files, ...stored, ...(bundle ? [] : tls.rootCertificates)];
}

export function tlsOptions(settings: TlsSettings): tls.ConnectionOptions {
  const { cert, key, servername: name, rejectUnauthorized = true } = settings;
  const ca = rejectUnauthorized ? (settings.ca ?? systemAuthorities()) : [];
  // Go trusts an intermediate authority without its root.
  const secureContext = ifPossible(() => tls.createSecureContext({ ca, cert, key, allowPartialTrustChain: true }));
  if (!secureContext)
    throw new NoAnswerError('The client certificate or its key is damaged, or they do not belong together.');
  return {
    secureContext,
    rejectUnauthorized,
    ...(name && {
      servername: isIP(name) ? '' : name,
      checkServerIdentity: (_, certificate) => tls.checkServerIdentity(name, certificate),
    }),
  };
}
