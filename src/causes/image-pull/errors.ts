import { pullErrorsOf, type PullError } from '../../facts/pull-errors';
import { parseImage } from '../../kube/images';
import type { PullErrorKind } from '../../messages/pull';
import type { Detection, PodContext } from '../authoring';
import type { Cause, Explanation } from '../cause';
import { tellDenied } from './error-denied';
import { tellBadName, tellNever, tellNotFound, tellPlatform, tellPolicy, tellUnusable } from './error-image-faults';
import {
  tellNoSpace,
  tellRateLimited,
  tellThrottled,
  tellTimeout,
  tellTls,
  tellUnreachable,
} from './error-transfer-faults';

type Row = Omit<Explanation, 'code'> & { tell: (ctx: PodContext, error: PullError) => Detection };

const KINDS: Record<PullErrorKind, Row> = {
  'not-found': {
    title: 'The registry has no such image.',
    explain:
      'The repository, tag or digest is mistyped, was never pushed, or has been deleted. A name with no tag means ' +
      'latest. The kubelet tries each credential and lists every answer, so a trailing 401 can hide this one. Once ' +
      'the image is pushed, the kubelet finds it within 5 minutes.',
    tell: tellNotFound,
  },
  denied: {
    title: 'The registry denies access to the image.',
    explain:
      "A pod pulls with its own imagePullSecrets and with the node's credentials. It gets its service account's pull " +
      'secrets only at its creation, and only if it names none. A secret that does not exist is skipped without an ' +
      'error. Only the existence of a Secret is checked, never its content. Many registries give the same answer for ' +
      'a repository that does not exist.',
    details: { pullSecrets: "The pod's imagePullSecrets.", missingSecrets: 'Those that do not exist.' },
    tell: tellDenied,
  },
  'rate-limited': {
    title: 'The registry limits how often it is pulled from.',
    explain:
      'The registry answered 429. Docker Hub counts anonymous pulls by IP address, so nodes behind one gateway share ' +
      "an allowance. Logging in, a mirror, or imagePullPolicy: IfNotPresent mends it. The kubelet's own limit is " +
      'image-pull/throttled.',
    tell: tellRateLimited,
  },
  throttled: {
    title: "The kubelet's own limit on pulls refused this one.",
    explain:
      'A kubelet starts at most registryBurst pulls at once and registryPullQPS a second. Beyond that it fails the ' +
      'pull with `pull QPS exceeded` and backs off, without asking the registry. It passes by itself, and is seen ' +
      'when many pods start together on a node that pulls in parallel.',
    details: { registryPullQPS: "The kubelet's setting.", registryBurst: "The kubelet's setting." },
    tell: tellThrottled,
  },
  platform: {
    title: "The image is not built for the node's platform.",
    explain:
      "The image's index has no entry for the node's operating system and architecture, as with an image built on " +
      'an ARM laptop for x86 nodes, or a Linux pod on a Windows node. containerd ends this message in `not found`, ' +
      'though the image exists.',
    details: { platform: "The node's, as OS/ARCHITECTURE." },
    tell: tellPlatform,
  },
  unreachable: {
    title: 'The node cannot reach the registry, or the registry is failing.',
    explain:
      "Images are pulled by the node's container runtime, with the node's DNS, routes and proxy settings. Cluster " +
      "DNS and NetworkPolicies play no part, and localhost is the node. A 5xx status is the registry's own failure, " +
      'or that of a proxy in front of it.',
    details: { status: 'The HTTP status, where there was an answer.' },
    tell: tellUnreachable,
  },
  tls: {
    title: 'The node and the registry cannot agree on TLS.',
    explain:
      "The registry's certificate is self-signed, expired or for another name, or the registry speaks plain HTTP. " +
      "Trust is set in each node's container runtime; nothing in a pod or a pull secret changes it.",
    tell: tellTls,
  },
  'no-space': {
    title: "The node's disk filled up during the pull.",
    explain:
      'The runtime ran out of space or inodes while it stored or unpacked a layer. It then removes what it had ' +
      'written, so the node may show free space and no DiskPressure between tries.',
    tell: tellNoSpace,
  },
  timeout: {
    title: 'The pull is cancelled before it ends.',
    explain:
      'The runtime gave up on a pull that made no progress, or, with Docker, on one that took longer than the ' +
      "kubelet's runtimeRequestTimeout. A pull that never ends and is never cancelled is image-pull/hung, and a " +
      'connection that cannot be made at all is image-pull/unreachable.',
    tell: tellTimeout,
  },
  'bad-name': {
    title: "The image's name is not valid, or names no registry.",
    explain:
      'The API server accepts any text as an image; the kubelet does not. The usual faults are capital letters, an ' +
      'empty tag, https:// in front, and a template variable that was never filled in. CRI-O can also refuse a name ' +
      'with no registry, where it would have to guess one.',
    tell: tellBadName,
  },
  never: {
    title: 'The image is not on the node, and may not be pulled.',
    explain:
      "With imagePullPolicy: Never the image must be in the store of the node's own runtime, under exactly that " +
      'name. An image built with Docker on a laptop is not, and the kubelet also removes unused images when its disk ' +
      'runs low.',
    tell: tellNever,
  },
  policy: {
    title: 'A policy forbids pulling the image.',
    explain:
      'CRI-O checks each image against /etc/containers/policy.json, which can demand a signature or allow only some ' +
      'registries. A registry such as Harbor can also hold back an image that is unsigned or vulnerable. Credentials ' +
      'do not help.',
    tell: tellPolicy,
  },
  unusable: {
    title: 'The runtime cannot read or unpack the image.',
    explain:
      'A layer does not match its digest or cannot be extracted, the manifest has a format that the runtime has ' +
      "dropped, a proxy answered with a web page, or the node's image store was damaged by a crash or a full disk.",
    tell: tellUnusable,
  },
};

function causeOf([kind, { tell, details, ...explanation }]: [string, Row]): Cause {
  const toDetection = (ctx: PodContext, error: PullError): Detection => {
    const { image, container, evidence, derived } = error;
    const told = tell(ctx, error);
    return {
      ...told,
      rank: Number(derived ?? false),
      details: { container: container.name, image, registry: parseImage(image).registry, ...told.details },
      evidence: [evidence, ...told.evidence],
    };
  };
  return {
    ...explanation,
    code: `image-pull/${kind}`,
    details: { container: "The container's name.", image: 'Its image.', registry: "The image's registry.", ...details },
    stage: 'image',
    detect: (subject) =>
      pullErrorsOf(subject)
        .filter((error) => error.kind === kind)
        .map((error) => toDetection(subject, error)),
  };
}

export const pullErrorCauses: Cause[] = Object.entries(KINDS).map(causeOf);
