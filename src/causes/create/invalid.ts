import { rejectionBy } from '../../facts/rejection';
import { defineCause, fix, ownerNoun, withError } from '../authoring';

export default defineCause({
  code: 'create/invalid',
  title: 'The pod that the template makes is not valid.',
  explain:
    'The API server checks a pod more strictly than a template, and after the controller and webhooks have added to ' +
    'it. So it can accept a workload and reject its pods: a mount names no volume, a generated label is over 63 ' +
    'characters, or an injected container repeats a name or port.',
  details: { field: 'The first field at fault.' },
  stage: 'creation',
  generic: true,
  detect(ctx, code) {
    // A request above its limit is invalid too, where no LimitRange set that limit.
    const rejection = rejectionBy(ctx, code) ?? rejectionBy(ctx, 'create/limit-range');
    const field = rejection?.groups.field;
    if (!rejection || !field) return undefined;
    return withError(rejection, {
      summary: `The API server finds ${field} invalid in what ${ownerNoun(ctx)} tries to create.`,
      details: { field },
      fixes: [fix('namespace', `Correct ${field} in ${ownerNoun(ctx)}, or in the webhook that adds it`)],
    });
  },
});
