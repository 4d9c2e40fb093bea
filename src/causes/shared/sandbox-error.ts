import type { SandboxError } from '../../facts/sandbox-error';
import type { Detection, PodContext } from '../authoring';

/** Makes the detection account for the sandbox error, if there is one. */
export function forSandboxError(ctx: PodContext, error: SandboxError | undefined, detection: Detection): Detection {
  // A kubelet goes on refreshing volumes while the sandbox fails, so the newest event can be about a mount.
  // The finding then takes that stage, so that it counts as current. It is only derived that the sandbox still fails.
  const isBehindMount = error && ctx.furthest === 'volumes';
  return { ...detection, explains: error, ...(isBehindMount && { stage: 'volumes', basis: 'derived' }) };
}
