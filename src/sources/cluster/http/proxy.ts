import { BlockList, isIP } from 'node:net';
import { NoAnswerError } from '../../../errors';

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

function inRange(host: string, range: string): boolean {
  const [address = '', bits] = range.split('/');
  const version = isIP(address);
  const width = version === 4 ? 32 : 128;
  const prefix = bits === undefined ? width : /^\d+$/.test(bits) ? Number(bits) : Infinity;
  if (version === 0 || version !== isIP(host) || prefix > width) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(address, prefix, family);
  return list.check(host, family);
}

/** One entry of NO_PROXY, as Go reads it: `*`, a range, or an address or domain with an optional port. */
function exempts(entry: string, url: URL): boolean {
  const host = hostOf(url);
  if (entry === '*' || inRange(host, entry)) return true;
  const [, bracketed, plain, port] = /^(?:\[(.*)\]|([^:]*))(?::(\d+))?$/.exec(entry) ?? [];
  const name = (bracketed ?? plain ?? '').replace(/^\*\./, '.');
  if (!name || (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80')))) return false;
  if (isIP(host)) return inRange(host, name);
  return name.startsWith('.') ? host.endsWith(name) : host === name || host.endsWith(`.${name}`);
}

function fromEnvironment(url: URL, env: NodeJS.ProcessEnv): string | undefined {
  const variable = (name: string): string | undefined => [env[name], env[name.toLowerCase()]].find(Boolean);
  const proxy = variable(url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  if (proxy === undefined || url.hostname === 'localhost') return undefined;
  const entries = ['127.0.0.0/8', '::1', ...(variable('NO_PROXY') ?? '').toLowerCase().split(',')];
  return entries.some((entry) => exempts(entry.trim(), url)) ? undefined : proxy;
}

/** The kubeconfig's `proxy-url`, else the environment's proxy unless the host is exempt or loopback. */
export function proxyFor(url: URL, configured: string | undefined, env = process.env): URL | undefined {
  const address = configured ?? fromEnvironment(url, env);
  if (address === undefined) return undefined;
  const full = address.includes('://') ? address : `http://${address}`;
  // The address is not quoted, since it may hold a password.
  if (!/^(https?|socks5h?):/i.test(full) || !URL.canParse(full)) {
    throw new NoAnswerError('The proxy address is not an http, https or socks5 URL.');
  }
  return new URL(full);
}
