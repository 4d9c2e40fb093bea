import { defineCause, fix } from '../authoring';
import { forEachPullError, PULL_DETAILS } from './shared/errors';
import { useRunningImage } from './shared/fixes';

export default defineCause({
  code: 'image-pull/policy',
  title: 'A policy forbids pulling the image.',
  explain:
    'CRI-O checks each image against /etc/containers/policy.json, which can demand a signature or allow only some ' +
    'registries. A registry such as Harbor can also hold back an image that is unsigned or vulnerable. Credentials ' +
    'do not help.',
  details: PULL_DETAILS,
  stage: 'image',
  detect: forEachPullError('image-pull/policy', (ctx, { container, image }) => ({
    summary: `A signature or registry policy forbids pulling ${image}.`,
    fixes: [
      ...useRunningImage(ctx, container),
      fix('namespace', 'Use an image that the policy accepts: signed, scanned, or from an allowed registry'),
      fix('cluster', "Change the policy, in the registry or in the nodes' /etc/containers/policy.json"),
    ],
  })),
});
