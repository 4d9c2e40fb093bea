import { sandboxErrorOf, type SandboxError } from '../../../facts/sandbox-error';
import { withError, type Draft, type PodContext } from '../../authoring';
import type { Detected } from '../../cause';
import { forSandboxError } from '../../shared/sandbox-error';

/** Detects a sandbox error that has the cause's code. The error is quoted before the draft's evidence. */
export function onSandboxError(describe: (ctx: PodContext, error: SandboxError) => Draft) {
  return (ctx: PodContext, code: string): Detected => {
    const error = sandboxErrorOf(ctx);
    return error?.code === code ? forSandboxError(ctx, error, withError(error, describe(ctx, error))) : undefined;
  };
}
