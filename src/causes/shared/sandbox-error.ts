import { sandboxErrorOf, type SandboxError } from '../../facts/sandbox-error';
import { quoteError, type Detection, type PodContext } from '../authoring';

/** Makes the detection account for the sandbox error, if there is one. */
export function explaining(ctx: PodContext, error: SandboxError | undefined, detection: Detection): Detection {
  // A kubelet goes on refreshing volumes while the sandbox fails, so the newest event can be about a mount.
  const isBehindMount = error && ctx.furthest === 'volumes';
  return { ...detection, explains: error, ...(isBehindMount && { stage: 'volumes', basis: 'derived' }) };
}

/** The `detect` of a cause that is known by the code of the sandbox error alone. */
export const onSandboxError =
  (code: string, explain: (ctx: PodContext, error: SandboxError) => Detection) =>
  (ctx: PodContext): Detection | undefined => {
    const error = sandboxErrorOf(ctx);
    if (error?.code !== code) return undefined;
    const detection = explain(ctx, error);
    return explaining(ctx, error, { ...detection, evidence: [quoteError(error), ...detection.evidence] });
  };
