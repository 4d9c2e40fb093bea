import type { PullError } from '../../facts/pull-errors';
import { flawIn, parseImage } from '../../kube/images';
import { captured, unescaped } from '../../messages/match';
import { nodeNoun, observed, type Detection, type PodContext } from '../authoring';
import { legacyAdvise, legacyTryAnotherNode } from '../legacy/advice';
import { legacyChangePod } from '../legacy/change-pod';
import { changeContainers, useRunningImage } from './error-fixes';

export function tellNotFound(ctx: PodContext, error: PullError): Detection {
  const { image, text } = error;
  const { registry, repository, tag, digest } = parseImage(image);
  const notes = [
    !tag && !digest && 'The name has no tag, so the tag latest was asked for.',
    registry === 'docker.io' &&
      !image.startsWith(registry) &&
      'The name has no registry, which as a rule means Docker Hub.',
    /unauthorized|401 |403 /i.test(text) &&
      'The denial in the message answered another try, with other credentials or none.',
  ];
  const wanted = digest ? 'that digest' : `the tag ${tag ?? 'latest'}`;
  return {
    summary: `The image ${image} does not exist in its registry.`,
    evidence: notes.flatMap((note) => (note ? [observed('spec', note)] : [])),
    fixes: [
      ...useRunningImage(ctx, error),
      legacyAdvise(
        'namespace',
        `Correct the image of container ${error.container.name}, or push ${repository} with ${wanted}`,
      ),
    ],
  };
}

function platformOf({ view, pod }: PodContext, text: string): string | undefined {
  const info = pod.spec.nodeName ? view.get('Node', pod.spec.nodeName).value?.status.nodeInfo : undefined;
  if (info?.architecture) return `${info.operatingSystem ?? 'linux'}/${info.architecture}`;
  const [, architecture, os] =
    /for architecture "?(\w+)"? ?,(?: ?variant "?\w*"?,)? OS "?(\w+)/.exec(unescaped(text)) ?? [];
  return architecture ? `${os ?? ''}/${architecture}` : captured(/no matching manifest for (\w+\/[\w/]+)/, text);
}

export function tellPlatform(ctx: PodContext, error: PullError): Detection {
  const platform = platformOf(ctx, error.text);
  const os = captured(/image operating system "(\w+)"/, unescaped(error.text));
  const elsewhere =
    'Keep the pod to nodes that the image is built for, with a nodeSelector on kubernetes.io/arch or kubernetes.io/os';
  return {
    summary: `The image ${error.image} is not built for ${platform ? `${platform}, ` : ''}the platform of ${nodeNoun(ctx)}.`,
    details: { platform },
    evidence: platform?.startsWith('windows')
      ? [observed('node', "A Windows image must also match the node's Windows build.")]
      : [],
    fixes: [
      ...useRunningImage(ctx, error),
      legacyAdvise('namespace', `Use or push a build of the image for ${platform ?? "the node's platform"}`),
      os
        ? legacyChangePod(ctx, `Run it on ${os} nodes`, { spec: { nodeSelector: { 'kubernetes.io/os': os } } })
        : legacyAdvise('namespace', elsewhere),
    ],
  };
}

export function tellBadName(ctx: PodContext, error: PullError): Detection {
  const { image, text, container } = error;
  const flaw = flawIn(image);
  if (!flaw && /short[- ]name|unqualified/i.test(text)) {
    const full = `docker.io/${image.includes('/') ? '' : 'library/'}${image}`;
    return {
      summary: `The image name ${image} has no registry, and the runtime on ${nodeNoun(ctx)} will not choose one.`,
      evidence: [],
      fixes: [
        ...changeContainers(ctx, error, `Write the name in full: ${full}, if it is on Docker Hub`, { image: full }),
        legacyAdvise('node', 'Add an alias for the short name under /etc/containers/registries.conf.d'),
      ],
    };
  }
  const { repository } = parseImage(image);
  const mended = image.replace(repository, () => repository.toLowerCase()).replace(/^\w+:\/\/|\s/g, '');
  const isMendable = mended !== image && flawIn(mended) === undefined;
  return {
    summary: `${image} is not a valid image name${flaw ? `: ${flaw}` : ''}.`,
    evidence: [],
    fixes: [
      ...(isMendable ? changeContainers(ctx, error, `Write it as ${mended}`, { image: mended }) : []),
      ...useRunningImage(ctx, error),
      legacyAdvise(
        'namespace',
        `Correct the image of container ${container.name}; its form is REGISTRY/repository:tag`,
      ),
    ],
  };
}

export function tellNever(ctx: PodContext, error: PullError): Detection {
  const node = nodeNoun(ctx);
  return {
    summary: `The image ${error.image} is not on ${node}, and its imagePullPolicy is Never.`,
    evidence: [],
    fixes: [
      ...changeContainers(ctx, error, 'Let the kubelet pull it', { imagePullPolicy: 'IfNotPresent' }),
      legacyAdvise('node', `Load the image, under exactly that name, into the container runtime of ${node}`),
    ],
  };
}

export function tellPolicy(ctx: PodContext, error: PullError): Detection {
  return {
    summary: `A signature or registry policy forbids pulling ${error.image}.`,
    evidence: [],
    fixes: [
      ...useRunningImage(ctx, error),
      legacyAdvise('namespace', 'Use an image that the policy accepts: signed, scanned, or from an allowed registry'),
      legacyAdvise('cluster', "Change the policy, in the registry or in the nodes' /etc/containers/policy.json"),
    ],
  };
}

export function tellUnusable(ctx: PodContext, error: PullError): Detection {
  const node = nodeNoun(ctx);
  if (/schema ?1|Image Format v1|no longer supported/i.test(error.text)) {
    return {
      summary: `The image ${error.image} has an old format that the runtime on ${node} no longer reads.`,
      evidence: [],
      fixes: [legacyAdvise('namespace', 'Use a newer build, or push it again in the OCI or Docker schema 2 format')],
    };
  }
  return {
    summary: `The runtime on ${node} cannot read or unpack ${error.image}.`,
    evidence: [
      observed(
        'node',
        "If other nodes fail too, the image or a proxy is at fault; if not, this node's image store is.",
      ),
    ],
    fixes: [
      ...useRunningImage(ctx, error),
      legacyAdvise('namespace', 'Build and push the image again'),
      ...legacyTryAnotherNode(ctx),
      legacyAdvise('node', `Remove unused images from ${node}, so that the layers are pulled afresh`, {
        description: 'Remove them',
        command: 'crictl rmi --prune',
        node,
      }),
    ],
  };
}
