import type { PodContext } from '../authoring';
import { mendedSince } from '../create';
import { refusedSysctls } from '../sysctl/policy';

/** The causes that these refusals belong to stay silent only on evidence that the refusal no longer holds. */
export function whatChanged(ctx: PodContext): string | undefined {
  const { createError } = ctx;
  return (
    mendedSince(ctx) ??
    (refusedSysctls(createError) ? "The namespace's Pod Security level allows its sysctls now." : undefined)
  );
}
