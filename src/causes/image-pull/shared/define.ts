import { withError, type Detection, type Draft, type PodContext } from '../../authoring';
import type { Cause, Explanation } from '../../cause';
import { pullErrorsOf, type PullError } from './errors';

interface PullCause extends Explanation {
  /** Called for each pull error whose row has this code. The error is quoted before the draft's evidence. */
  describe: (ctx: PodContext, error: PullError) => Draft;
  /** Finds the fault where the kubelet has reported nothing yet. */
  predict?: (ctx: PodContext) => Detection[];
}

const DETAILS = { container: "The container's name.", image: 'Its image.', registry: "The image's registry." };

export function definePullCause({ describe, predict, ...cause }: PullCause): Cause {
  function toDetection(ctx: PodContext, error: PullError): Detection {
    const { container, image, registry } = error;
    const draft = describe(ctx, error);
    return withError(error, { ...draft, details: { container: container.name, image, registry, ...draft.details } });
  }
  function detect(ctx: PodContext): Detection[] {
    const errors = pullErrorsOf(ctx).filter(({ row }) => row.code === cause.code);
    return [...errors.map((error) => toDetection(ctx, error)), ...(predict?.(ctx) ?? [])];
  }
  return { ...cause, details: { ...DETAILS, ...cause.details }, stage: 'image', detect };
}
