import type { PodContext } from '../authoring';
import { mendedSince } from '../create';
import { refusedSysctls } from '../sysctl/policy';
import { UNCOUNTED, UNCOVERED } from './coverage';
import { exceededIn, unspecifiedIn } from './refusal';

/** The causes that these refusals belong to stay silent only on evidence that the refusal no longer holds. */
export function whatChanged(ctx: PodContext): string | undefined {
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
