import { rejectionBy } from '../../facts/rejection';
import { defineCause, fix, getObjects, manual, ownerNoun, quoteError, resync } from '../authoring';

export default defineCause({
  code: 'create/policy',
  title: 'An admission policy refuses the pod.',
  explain:
    'A ValidatingAdmissionPolicy holds rules that the API server applies by itself, and its binding says to which ' +
    "namespaces. The text after `denied request` is the policy author's own. Policy engines that run as webhooks, " +
    'such as Gatekeeper and Kyverno, are reported as create/webhook.',
  details: { policy: 'The ValidatingAdmissionPolicy.', binding: 'The binding that applies it here.' },
  stage: 'creation',
  generic: true,
  detect(ctx) {
    const rejection = rejectionBy(ctx, 'create/policy');
    if (!rejection) return undefined;
    const { policy: name = '', binding } = rejection.groups;
    const policy = { kind: 'ValidatingAdmissionPolicy', name };
    const narrow = manual(`Narrow the matchResources of ${binding ? `the binding ${binding}` : 'its binding'}.`);
    return {
      summary: `The admission policy ${name} refuses its pods.`,
      explains: rejection,
      details: { policy: name, binding },
      culprits: [policy, ...(binding ? [{ kind: 'ValidatingAdmissionPolicyBinding', name: binding }] : [])],
      evidence: [quoteError(rejection)],
      fixes: [
        fix('namespace', `Change ${ownerNoun(ctx)} as the policy's message asks`),
        fix('cluster', 'Exempt it from the policy', getObjects('Read the rules', policy, '-o', 'yaml'), narrow, resync),
      ],
    };
  },
});
