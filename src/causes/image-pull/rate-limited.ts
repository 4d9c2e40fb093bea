import { defineCause, fix, observedIf } from '../authoring';
import { onPullError, PULL_DETAILS } from './shared/detect';
import { useCachedCopy } from './shared/fixes';

export default defineCause({
  code: 'image-pull/rate-limited',
  title: 'The registry limits how often it is pulled from.',
  explain:
    'The registry answered 429. Docker Hub counts anonymous pulls by IP address, which nodes behind one gateway ' +
    "share. Log in, or use a mirror or imagePullPolicy: IfNotPresent. The kubelet's own limit is " +
    'image-pull/throttled.',
  details: PULL_DETAILS,
  stage: 'image',
  detect: onPullError((ctx, error) => {
    const { image, registry } = error;
    const isAnonymous = !ctx.pod.partial && !ctx.pod.spec.imagePullSecrets?.length;
    const sharing =
      'The pod has no imagePullSecrets. Anonymous pulls are counted by IP address, which nodes often share.';
    return {
      summary: `${registry} is rate-limiting pulls, and refuses ${image} for now.`,
      blockedBy: [registry],
      evidence: observedIf(isAnonymous, 'spec', sharing),
      fixes: [
        ...useCachedCopy(ctx, error),
        fix('namespace', `Pull with an account that has a higher limit at ${registry}, through imagePullSecrets`),
        fix('namespace', 'Use a copy in another registry, or wait: the kubelet tries again every 5 minutes at most'),
      ],
    };
  }),
});
