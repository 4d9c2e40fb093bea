import { defineCause, fix, getObjects, manual, quoteError, resolved, resync } from '../authoring';
import { hasUsageFor, isGoneOr, quotaError, quotaNamed, titleOf } from './shared/quotas';

export default defineCause({
  code: 'quota/not-ready',
  stage: 'creation',
  title: "A quota's usage has not been computed yet.",
  explain:
    'The API server refuses pods while a quota has a hard limit with no `status.used` beside it. For a new quota that ' +
    'takes a moment. If it lasts, the quota controller in kube-controller-manager is down, or is stalled by an ' +
    'aggregated API that does not answer.',
  details: { quota: "The quota's name." },
  detect(ctx) {
    const error = quotaError(ctx, 'quota/not-ready');
    if (!error) return undefined;
    const { quota: name = '', resources } = error.groups;
    if (isGoneOr(ctx, name, (quota) => hasUsageFor(quota, resources?.split(','))))
      return resolved("The quota's usage has been computed now.");
    const quota = quotaNamed(ctx, name);
    const look = getObjects('Look for an API that is not available', { resource: 'apiservices' });
    const repair = manual('Mend or remove it, and check that kube-controller-manager runs');
    return {
      summary: `The usage of ${titleOf(quota)} has not been computed, and until it is no pod is admitted.`,
      explains: error,
      details: { quota: name },
      culprits: [quota.ref],
      evidence: [quoteError(error)],
      fixes: [
        fix('cluster', 'Get the quota controller working, if this lasts more than a minute', look, repair, resync),
      ],
    };
  },
});
