import type { PullError } from '../../facts/pull-errors';
import { parseImage } from '../../kube/images';
import { kubeletOf } from '../../kubelet/effective';
import { rowFor } from '../../messages/legacy';
import { captured, withoutNames } from '../../messages/match';
import type { Fix } from '../../model/report';
import { nodeNoun, nodeRefs, observed, type Detection, type PodContext } from '../authoring';
import { legacyAdvise, legacyTryAnotherNode } from '../legacy/advice';
import { legacyReplacePod } from '../legacy/change-pod';
import { legacyChangeKubelet } from '../legacy/kubelet';
import { useCachedCopy } from './error-fixes';

function setOnKubelet({ view, cli, pod }: PodContext, summary: string, settings: Record<string, unknown>): Fix {
  const node = pod.spec.nodeName;
  return legacyAdvise('node', summary, ...(node ? legacyChangeKubelet(view.optional, cli, node, settings) : []));
}

export function tellRateLimited(ctx: PodContext, error: PullError): Detection {
  const { registry } = parseImage(error.image);
  const isAnonymous = !ctx.pod.partial && !ctx.pod.spec.imagePullSecrets?.length;
  return {
    summary: `${registry} is rate-limiting pulls, and refuses ${error.image} for now.`,
    fault: `rate limit ${registry}`,
    evidence: isAnonymous
      ? [
          observed(
            'spec',
            'The pod has no imagePullSecrets. Anonymous pulls are counted by IP address, which nodes often share.',
          ),
        ]
      : [],
    fixes: [
      ...useCachedCopy(ctx, error),
      legacyAdvise(
        'namespace',
        `Pull with an account that has a higher limit at ${registry}, through imagePullSecrets`,
      ),
      legacyAdvise(
        'namespace',
        'Use a copy in another registry, or wait: the kubelet tries again every 5 minutes at most',
      ),
    ],
  };
}

export function tellThrottled(ctx: PodContext, { image }: PullError): Detection {
  const { view, pod } = ctx;
  const { registryPullQPS, registryBurst } =
    (pod.spec.nodeName ? kubeletOf(view, pod.spec.nodeName).value : undefined) ?? {};
  const limits =
    registryPullQPS === undefined
      ? 'By default registryPullQPS is 5 and registryBurst is 10.'
      : `It has registryPullQPS: ${registryPullQPS} and registryBurst: ${registryBurst ?? 10}.`;
  return {
    summary: `The kubelet on ${nodeNoun(ctx)} refused to pull ${image}: too many pulls began at once.`,
    fault: `pull limiter ${nodeNoun(ctx)}`,
    details: { registryPullQPS, registryBurst },
    culprits: nodeRefs(ctx),
    evidence: [observed('kubelet', `The limit is the kubelet's own, not the registry's. ${limits}`)],
    fixes: [
      legacyAdvise(
        'namespace',
        'Wait for the next try, up to 5 minutes, or replace the pod now',
        ...legacyReplacePod(ctx),
      ),
      { ...setOnKubelet(ctx, 'Lift the limit with registryPullQPS: 0', { registryPullQPS: 0 }), preventive: true },
    ],
  };
}

const OUTAGES = [
  {
    when: /proxyconnect|Proxy Auth|_: Forbidden/,
    how: 'its proxy fails or refuses',
    check: "the container runtime's HTTPS_PROXY and NO_PROXY",
  },
  {
    when: /no such host|misbehaving|name resolution|lookup /,
    how: 'the name does not resolve',
    check: "the registry's name, and the node's own DNS, which is not the cluster's",
  },
  {
    when: /connection refused/,
    how: 'the connection is refused',
    check: 'that the registry listens on that address and port, as the node sees it',
  },
  { when: /no route|unreachable/, how: 'there is no route to it', check: "the node's routes and its way out" },
  {
    when: /timeout|timed out|waiting for connection/i,
    how: 'the connection times out',
    check: "the node's firewall, NAT and proxy settings",
  },
  {
    when: /EOF|reset|closed|stream error|broken pipe|GOAWAY/,
    how: 'the connection breaks off',
    check: 'any proxy, firewall or MTU limit on the way',
  },
];

export function tellUnreachable(ctx: PodContext, error: PullError): Detection {
  const { registry } = parseImage(error.image);
  const node = nodeNoun(ctx);
  const status = captured(/\b(5\d\d) \(?[A-Z]|(?:status|code|registry):? (5\d\d)\b/, withoutNames(error.text));
  const outage = status ? undefined : rowFor(OUTAGES, error.text);
  const copy = legacyAdvise('namespace', `Use a copy of ${error.image} in a registry that the nodes can reach`);
  return {
    summary: outage
      ? `${node} cannot reach the registry ${registry}: ${outage.how}.`
      : `The registry ${registry} is failing${status ? ` with HTTP ${status}` : ''}, so ${error.image} cannot be pulled.`,
    fault: `registry ${registry}`,
    details: { status: status ? Number(status) : undefined },
    evidence: [],
    fixes: [
      ...useCachedCopy(ctx, error),
      copy,
      outage
        ? legacyAdvise('node', `Check ${outage.check}`)
        : legacyAdvise('cluster', `Bring ${registry} back; the kubelet tries again by itself`),
    ],
  };
}

const TRUST = "under /etc/containerd/certs.d or /etc/containers/certs.d (OpenShift: the cluster's additionalTrustedCA)";
const HANDSHAKES = [
  {
    when: /HTTP response to HTTPS|not look like a TLS|oversized record/,
    how: 'speaks plain HTTP, and the runtime expects HTTPS',
    fix: "Serve the registry over HTTPS, or declare it insecure in containerd's hosts.toml, CRI-O's registries.conf or Docker's insecure-registries",
  },
  {
    when: /expired|not yet valid/,
    how: 'has a certificate that is out of date',
    fix: "Renew the registry's certificate, or correct the node's clock",
  },
  {
    when: /is valid for|not valid for|IP SANs|Common Name/,
    how: 'has a certificate for another name',
    fix: 'Issue a certificate with that name among its SANs, or find the proxy that answers in its place',
  },
  {
    when: /unknown authority|not trusted/,
    how: 'has a certificate from an authority that the node does not trust',
    fix: `Install the registry's CA certificate ${TRUST}`,
  },
];

export function tellTls(ctx: PodContext, error: PullError): Detection {
  const { registry } = parseImage(error.image);
  const { how = 'fails the TLS handshake', fix = `Check the certificates for the registry ${TRUST}` } =
    rowFor(HANDSHAKES, error.text) ?? {};
  return {
    summary: `The registry ${registry} ${how}.`,
    fault: `tls ${registry}`,
    evidence: [],
    fixes: [...useCachedCopy(ctx, error), legacyAdvise('node', fix)],
  };
}

export function tellNoSpace(ctx: PodContext, { image }: PullError): Detection {
  const { cli, pod } = ctx;
  const node = pod.spec.nodeName;
  const steps = node
    ? [
        { description: 'See what fills the disk', command: cli.plugin('node-conditions', node) },
        { description: 'Remove unused images', command: 'crictl rmi --prune', node },
      ]
    : [];
  return {
    summary: `The disk of ${nodeNoun(ctx)} has no room for the image ${image}.`,
    fault: `image disk ${nodeNoun(ctx)}`,
    culprits: nodeRefs(ctx),
    evidence: [
      observed('node', 'A pull needs room for the packed and the unpacked layers, and frees it when it fails.'),
    ],
    fixes: [
      legacyAdvise('namespace', 'Use a smaller image'),
      ...legacyTryAnotherNode(ctx),
      legacyAdvise('node', 'Free space, or enlarge the disk', ...steps),
    ],
  };
}

export function tellTimeout(ctx: PodContext, error: PullError): Detection {
  const deadlines =
    "containerd's image_pull_progress_timeout, CRI-O's pull_progress_timeout, or with Docker --image-pull-progress-deadline and the kubelet's runtimeRequestTimeout";
  return {
    summary: `The pull of ${error.image} on ${nodeNoun(ctx)} is cut off before it ends.`,
    evidence: [
      observed('node', `The image is large, or ${parseImage(error.image).registry} or the node's disk is slow.`),
    ],
    fixes: [
      ...useCachedCopy(ctx, error),
      legacyAdvise('namespace', 'Use a smaller image, or a registry nearer to the nodes'),
      legacyAdvise('node', `Pull it on the node with crictl, or raise the deadline: ${deadlines}`),
    ],
  };
}
