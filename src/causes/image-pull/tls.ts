import { defineCause, fix } from '../authoring';
import { onPullError, PULL_DETAILS } from './shared/detect';
import { useCachedCopy } from './shared/fixes';

export default defineCause({
  code: 'image-pull/tls',
  title: 'The node and the registry cannot agree on TLS.',
  explain:
    "The registry's certificate is self-signed, expired or for another name, or the registry speaks plain HTTP. " +
    "Trust is set in each node's container runtime; nothing in a pod or a pull secret changes it.",
  details: PULL_DETAILS,
  stage: 'image',
  detect: onPullError((ctx, error) => ({
    summary: `The registry ${error.registry} ${error.row.meaning ?? 'fails the TLS handshake'}.`,
    blockedBy: [error.registry],
    fixes: [...useCachedCopy(ctx, error), ...(error.row.advice ? [fix(...error.row.advice)] : [])],
  })),
});
