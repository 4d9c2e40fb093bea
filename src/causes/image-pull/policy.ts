import { defineCause, fix } from '../authoring';
import { onPullError, PULL_DETAILS } from './shared/detect';
import { useRunningImage } from './shared/fixes';

export default defineCause({
  code: 'image-pull/policy',
  title: 'A policy forbids pulling the image.',
  explain:
    "CRI-O's /etc/containers/policy.json can demand a signature or allow only some registries. A registry such as " +
    'Harbor can hold back an unsigned or vulnerable image. Credentials do not help.',
  details: PULL_DETAILS,
  stage: 'image',
  detect: onPullError((ctx, { container, image }) => ({
    summary: `A signature or registry policy forbids pulling ${image}.`,
    fixes: [
      ...useRunningImage(ctx, container),
      fix('namespace', 'Use an image that the policy accepts: signed, scanned, or from an allowed registry'),
      fix('cluster', "Change the policy, in the registry or in the nodes' /etc/containers/policy.json"),
    ],
  })),
});
