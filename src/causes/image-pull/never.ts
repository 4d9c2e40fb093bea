import { defineCause, fix, nodeNoun } from '../authoring';
import { onPullError, PULL_DETAILS } from './shared/detect';
import { changeContainers } from './shared/fixes';

export default defineCause({
  code: 'image-pull/never',
  title: 'The image is not on the node, and may not be pulled.',
  explain:
    "With imagePullPolicy: Never the node's own runtime must have the image, under exactly that name. It lacks one " +
    'built with Docker on a laptop, and the kubelet removes unused images when its disk runs low.',
  details: PULL_DETAILS,
  stage: 'image',
  detect: onPullError((ctx, { container, image }) => ({
    summary: `The image ${image} is not on ${nodeNoun(ctx)}, and its imagePullPolicy is Never.`,
    fixes: [
      ...changeContainers(ctx, container, 'Let the kubelet pull it', { imagePullPolicy: 'IfNotPresent' }),
      fix('node', `Load the image, under exactly that name, into the container runtime of ${nodeNoun(ctx)}`),
    ],
  })),
});
