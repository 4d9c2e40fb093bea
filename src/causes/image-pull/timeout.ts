import { defineCause, fix, nodeNoun, observed } from '../authoring';
import { onPullError, PULL_DETAILS } from './shared/detect';
import { useCachedCopy } from './shared/fixes';

const DEADLINES =
  "containerd's image_pull_progress_timeout, CRI-O's pull_progress_timeout, or with Docker --image-pull-progress-deadline and the kubelet's runtimeRequestTimeout";

export default defineCause({
  code: 'image-pull/timeout',
  title: 'The pull is cancelled before it ends.',
  explain:
    "The runtime gave up on a stalled pull, or with Docker on one that outlasted the kubelet's " +
    'runtimeRequestTimeout. A pull that is never cancelled is image-pull/hung. A failed connection is ' +
    'image-pull/unreachable.',
  details: PULL_DETAILS,
  stage: 'image',
  detect: onPullError((ctx, error) => ({
    summary: `The pull of ${error.image} on ${nodeNoun(ctx)} is cut off before it ends.`,
    evidence: [observed('node', `The image is large, or ${error.registry} or the node's disk is slow.`)],
    fixes: [
      ...useCachedCopy(ctx, error),
      fix('namespace', 'Use a smaller image, or a registry nearer to the nodes'),
      fix('node', `Pull it on the node with crictl, or raise the deadline: ${DEADLINES}`),
    ],
  })),
});
