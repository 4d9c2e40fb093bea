import { rejectionOf } from '../../facts/rejection';
import { defineCause, fix, ownerNoun, quoteError } from '../authoring';

export default defineCause({
  code: 'create/invalid',
  title: 'The pod that the template makes is not valid.',
  explain:
    "The API server checks a pod more strictly than a workload's template, and only after the controller and any " +
    'webhooks have added to it. So a workload can be accepted and all its pods refused: a mount names a volume that ' +
    'is not there, a generated label is longer than 63 characters, or an injected container repeats a name or port.',
  details: { field: 'The first field at fault.' },
  stage: 'creation',
  generic: true,
  detect(ctx) {
    const rejection = rejectionOf(ctx);
    const field = rejection?.groups.field;
    if (!rejection || !field) return undefined;
    return {
      summary: `The API server finds ${field} invalid in what ${ownerNoun(ctx)} tries to create.`,
      explains: rejection,
      details: { field },
      evidence: [quoteError(rejection)],
      fixes: [fix('namespace', `Correct ${field} in ${ownerNoun(ctx)}, or in the webhook that adds it`)],
    };
  },
});
