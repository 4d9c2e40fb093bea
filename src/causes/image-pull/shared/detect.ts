import { withError, type Detection, type Draft, type PodContext } from '../../authoring';
import { pullErrorsOf, type PullError } from './errors';

export const PULL_DETAILS = {
  container: "The container's name.",
  image: 'Its image.',
  registry: "The image's registry.",
};

/** Detects each pull error whose row has the cause's code. The error is quoted before the draft's evidence. */
export function onPullError(describe: (ctx: PodContext, error: PullError) => Draft) {
  return (ctx: PodContext, code: string): Detection[] =>
    pullErrorsOf(ctx)
      .filter(({ row }) => row.code === code)
      .map((error) => {
        const { container, image, registry } = error;
        const draft = describe(ctx, error);
        return withError(error, {
          ...draft,
          details: { container: container.name, image, registry, ...draft.details },
        });
      });
}
