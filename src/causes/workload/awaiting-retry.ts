import { quoteCreateError } from '../../evidence/quote';
import type { PodContext } from '../../facts/context';
import { formatDuration } from '../../kube/time';
import { defineCause } from '../cause';
import { triggerResync } from '../change-pod';
import { mendedSince } from '../create';
import { UNCOUNTED, UNCOVERED } from '../quota/coverage';
import { exceededIn, unspecifiedIn } from '../quota/refusal';
import { refusedSysctls } from '../sysctl/policy';

/** The causes that these refusals belong to stay silent only on evidence that the refusal no longer holds. */
function whatChanged(ctx: PodContext): string | undefined {
  const { createError } = ctx;
  const [exceeded, unspecified] = [exceededIn(createError), unspecifiedIn(createError)];
  if (exceeded) return `Quota ${exceeded.quota} has room for the pod now.`;
  if (unspecified) return `The pod now has the resources that quota ${unspecified.quota} asks for.`;
  if (UNCOUNTED.test(createError?.text ?? '')) return "The quota's usage has been computed now.";
  if (UNCOVERED.test(createError?.text ?? '')) return 'A quota covers the pod now.';
  return (
    mendedSince(ctx) ??
    (refusedSysctls(createError) ? "The namespace's Pod Security level allows its sysctls now." : undefined)
  );
}

export const awaitingRetry = defineCause({
  code: 'workload/awaiting-retry',
  stage: 'creation',
  fallback: true,
  title: 'The cause is mended, but the controller has not tried again yet.',
  explain:
    'A controller whose pod is refused waits twice as long before each new try, up to about 17 minutes, and nothing ' +
    'tells it that a quota was raised or a service account created. Its events and its `ReplicaFailure` condition keep ' +
    'quoting the old error meanwhile. Any change to the workload, such as an annotation, makes it try at once.',
  detect(subject) {
    const { view, createError, owners } = subject;
    const change = whatChanged(subject);
    if (!createError || change === undefined) return undefined;
    const age = view.age(createError.time);
    const text = `The last refusal${age === undefined ? '' : `, ${formatDuration(age)} ago,`} is out of date, and the next try can be up to 17 minutes away:`;
    return {
      summary: `${change} The ${owners[0]?.kind ?? 'controller'} is still backing off.`,
      evidence: [{ source: createError.source, text }, quoteCreateError(createError)],
      fixes: [
        { summary: 'Make it try again now', access: 'namespace', disruptive: false, steps: triggerResync(subject) },
      ],
    };
  },
});
