import { sandboxErrorOf, type SandboxError } from '../../../facts/sandbox-error';
import { withError, type Draft, type PodContext } from '../../authoring';
import type { Cause } from '../../cause';
import { forSandboxError } from '../../shared/sandbox-error';

/** `describe` is called if the sandbox error has this code. The error is quoted before the draft's evidence. */
type SandboxCause = Cause & { describe: (ctx: PodContext, error: SandboxError) => Draft };

export const defineSandboxCause = ({ describe, ...cause }: SandboxCause): Cause => ({
  ...cause,
  stage: 'sandbox',
  detect(ctx) {
    const error = sandboxErrorOf(ctx);
    return error?.code === cause.code ? forSandboxError(ctx, error, withError(error, describe(ctx, error))) : undefined;
  },
});
