import { captured, withoutNames } from '../../messages/match';
import { defineCause, fix, nodeNoun } from '../authoring';
import { onPullError, PULL_DETAILS } from './shared/detect';
import { useCachedCopy } from './shared/fixes';

export default defineCause({
  code: 'image-pull/unreachable',
  title: 'The node cannot reach the registry, or the registry is failing.',
  explain:
    "The node's runtime pulls with the node's DNS, routes and proxy settings. Cluster DNS and NetworkPolicies play " +
    'no part, and localhost is the node. A 5xx status comes from the registry, or a proxy in front of it.',
  details: { ...PULL_DETAILS, status: 'The HTTP status, where there was an answer.' },
  stage: 'image',
  detect: onPullError((ctx, error) => {
    const { image, registry, text, row } = error;
    const status = captured(/\b(5\d\d) \(?[A-Z]|(?:status|code|registry):? (5\d\d)\b/, withoutNames(text));
    // A 5xx means that the registry was reached, whichever row matched.
    const { meaning, advice } = status ? {} : row;
    return {
      summary: meaning
        ? `${nodeNoun(ctx)} cannot reach the registry ${registry}: ${meaning}.`
        : `The registry ${registry} is failing${status ? ` with HTTP ${status}` : ''}, so ${image} cannot be pulled.`,
      blockedBy: [registry],
      details: { status: status ? Number(status) : undefined },
      fixes: [
        ...useCachedCopy(ctx, error),
        fix('namespace', `Use a copy of ${image} in a registry that the nodes can reach`),
        advice ? fix(...advice) : fix('cluster', `Bring ${registry} back; the kubelet tries again by itself`),
      ],
    };
  }),
});
