import { defineCause, fix, nodeNoun } from '../authoring';
import { forEachPullError, PULL_DETAILS } from './shared/errors';
import { changeContainers } from './shared/fixes';

export default defineCause({
  code: 'image-pull/never',
  title: 'The image is not on the node, and may not be pulled.',
  explain:
    "With imagePullPolicy: Never the image must be in the store of the node's own runtime, under exactly that " +
    'name. An image built with Docker on a laptop is not, and the kubelet also removes unused images when its disk ' +
    'runs low.',
  details: PULL_DETAILS,
  stage: 'image',
  detect: forEachPullError('image-pull/never', (ctx, { container, image }) => ({
    summary: `The image ${image} is not on ${nodeNoun(ctx)}, and its imagePullPolicy is Never.`,
    fixes: [
      ...changeContainers(ctx, container, 'Let the kubelet pull it', { imagePullPolicy: 'IfNotPresent' }),
      fix('node', `Load the image, under exactly that name, into the container runtime of ${nodeNoun(ctx)}`),
    ],
  })),
});
