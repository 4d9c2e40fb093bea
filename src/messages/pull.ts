import { rowFor } from './legacy';

export type PullErrorKind = (typeof WORDINGS)[number]['kind'];

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

/** An HTTP status as containerd, CRI-O and Docker print it, and never a bare number. */
const status = (codes: string): RegExp =>
  new RegExp(`(status( code)?|http|statuscode|response code)(?: from registry)?:? (${codes})\\b`);

/**
 * In the words of containerd, CRI-O, Docker and the registries behind them. A kubelet tries each credential in turn
 * and lists every answer, so the kinds are ranked: the 401 to a wrong credential says less than the 404 to the right one.
 */
const WORDINGS = [
  { kind: 'never', when: /not present with pull policy of Never/ },
  {
    kind: 'bad-name',
    when: anyOf(
      /invalid reference format|couldn't parse image (reference|name)|must be lowercase|invalid checksum digest/,
      /short[- ]name|unqualified-search registries|no registries configured while trying to pull an unqualified/,
    ),
  },
  { kind: 'no-space', when: /no space left on device|disk quota exceeded|not enough space on the disk/i },
  {
    kind: 'platform',
    when: anyOf(
      /no match for platform|no matching manifest for|no image found in (manifest list|image index) for/,
      /cannot be used on this platform|does not (match|provide) the specified platform|image is incompatible with a _ host/,
      /operating system (is not supported|does not match)/,
    ),
  },
  {
    kind: 'policy',
    when: anyOf(
      /Source image rejected|SignatureValidationFailed|signature was required|rejected by policy/,
      /is blocked in|cannot be pulled due to configured policy|412 Precondition Failed/,
    ),
  },
  {
    // Some of these end in "not found", and mean the node's own store or an answer that is no image.
    kind: 'unusable',
    when: anyOf(
      /unexpected commit (digest|size)|failed size validation|digest did not match|layer verification failed|unexpected media type/,
      /manifest would not match destination reference|consider removing the image to resolve/,
      /content digest _:? not found|parent snapshot _ does not exist|target snapshot _:? already exists/,
      /schema ?1|Docker Image Format v1|no longer supported since containerd|unsupported (media|manifest) ?type/,
    ),
  },
  {
    kind: 'denied',
    when: /does not exist or no (pull|read) access|error getting credentials/,
  },
  {
    kind: 'not-found',
    when: anyOf(
      /manifest[ _]unknown|name[ _]unknown|blob[ _]unknown|code = NotFound|404 (page )?Not Found|\(Not Found\)/,
      status('404'),
      /(?<!file |command |credentials |host )\bnot found|was deleted or has expired|repository name not known/,
    ),
  },
  {
    kind: 'rate-limited',
    when: anyOf(
      /toomanyrequests[:"]|too many requests|pull rate limit|rate (limit )?exceeded|data limit exceeded/,
      status('429'),
    ),
  },
  // A proxy's refusal of CONNECT comes straight after the URL, and is no answer of the registry.
  { kind: 'unreachable', when: /proxyconnect|Proxy Authentication Required|(Get|Head) _: Forbidden/ },
  {
    kind: 'denied',
    when: anyOf(
      /unauthori[sz]ed[:"]|401 Unauthori[sz]ed|403 \(?Forbidden|(?<!permission |is )denied[:"]|access denied|access to the resource is denied/,
      /authentication (is )?required|no basic auth credentials|insufficient_scope|authorization failed|not authorized/,
      /invalid username|incorrect username|unable to retrieve auth token|token has expired|: Unauthorized|unauthenticated/,
      status('401|403'),
    ),
  },
  {
    kind: 'tls',
    when: /x509: |HTTP response to HTTPS client|does not look like a TLS|tls: |HTTP request to an HTTPS server|oversized record/,
  },
  { kind: 'throttled', when: /pull QPS exceeded/ },
  {
    kind: 'unreachable',
    when: anyOf(
      /dial (tcp|udp)|no such host|server misbehaving|name resolution|connection (refused|reset|timed out)|no route to host/,
      /network is unreachable|i\/o timeout|TLS handshake timeout|Client\.Timeout|waiting for connection|awaiting (response )?headers/,
      /\bEOF\b|Service Unavailable|Bad Gateway|Gateway Time-?out|Internal Server Error|RegistryUnavailable|registry is unavailable/,
      /stream error|forcibly closed|broken pipe|server sent GOAWAY/,
      status('408|5\\d\\d'),
    ),
  },
  {
    kind: 'timeout',
    when: /(context|request) cancell?ed|deadline ?exceeded|no progress|code = Canceled|operation timeout/i,
  },
  // The runtime's requests are well formed, so a 400 that says no more comes from a faulty mirror or proxy.
  { kind: 'unreachable', when: anyOf(/400 \(?Bad Request/, status('400')) },
  {
    kind: 'unusable',
    when: /looking for beginning of value|failed to (register|extract) layer|failed to unpack image on snapshotter|ApplyLayer|invalid tar header|layer not known|Failed to inspect image/i,
  },
] as const;

export const kindOfPullError = (message: string): PullErrorKind | undefined => rowFor(WORDINGS, message)?.kind;
