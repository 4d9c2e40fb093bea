import { captured } from '../../messages/match';
import { ownerNoun } from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyResync } from '../legacy/change-pod';
import { quoted, type Gate } from './gate';
import { limitRange } from './limit-range';

export const policy: Gate = {
  code: 'create/policy',
  title: 'An admission policy refuses the pod.',
  explain:
    'A ValidatingAdmissionPolicy holds rules that the API server applies by itself, and its binding says to which ' +
    "namespaces. The text after `denied request` is the policy author's own. Policy engines that run as webhooks, " +
    'such as Gatekeeper and Kyverno, are reported as create/webhook.',
  details: { policy: 'The ValidatingAdmissionPolicy.', binding: 'The binding that applies it here.' },
  refuses: /ValidatingAdmissionPolicy '/,
  detect(subject, said) {
    if (said === undefined) return undefined;
    const name = captured(/ValidatingAdmissionPolicy '([^']+)'/, said) ?? '';
    const binding = captured(/with binding '([^']+)'/, said);
    const admissionPolicy = { kind: 'ValidatingAdmissionPolicy', name };
    const read = subject.cli.on('get', { kind: admissionPolicy.kind, metadata: { name } }, '-o', 'yaml');
    return {
      summary: `The admission policy ${name} refuses its pods.`,
      details: { policy: name, binding },
      culprits: [admissionPolicy, ...(binding ? [{ kind: 'ValidatingAdmissionPolicyBinding', name: binding }] : [])],
      evidence: quoted(subject, said),
      fixes: [
        legacyAdvise('namespace', `Change ${ownerNoun(subject)} as the policy's message asks`),
        legacyAdvise(
          'cluster',
          'Exempt it from the policy',
          { description: 'Read the rules', command: read },
          { description: `Narrow the matchResources of ${binding ? `the binding ${binding}` : 'its binding'}.` },
          ...legacyResync(subject),
        ),
      ],
    };
  },
};

export const invalid: Gate = {
  code: 'create/invalid',
  title: 'The pod that the template makes is not valid.',
  explain:
    "The API server checks a pod more strictly than a workload's template, and only after the controller and any " +
    'webhooks have added to it. So a workload can be accepted and all its pods refused: a mount names a volume that ' +
    'is not there, a generated label is longer than 63 characters, or an injected container repeats a name or port.',
  details: { field: 'The first field at fault.' },
  refuses: /" is invalid: /,
  fallback: true,
  mended: (subject, said) => (limitRange.refuses.test(said) ? limitRange.mended?.(subject, said) : undefined),
  detect(subject, said) {
    const field = captured(/" is invalid: \[?([^\s:]+)/, said ?? '');
    if (field === undefined) return undefined;
    return {
      summary: `The API server finds ${field} invalid in what ${ownerNoun(subject)} tries to create.`,
      details: { field },
      evidence: quoted(subject, said),
      fixes: [legacyAdvise('namespace', `Correct ${field} in ${ownerNoun(subject)}, or in the webhook that adds it`)],
    };
  },
};
