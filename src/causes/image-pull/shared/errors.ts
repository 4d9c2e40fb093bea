import { pullErrorsOf, type PullError } from '../../../facts/pull-errors';
import { quoteError, type Detection, type PodContext } from '../../authoring';

export const PULL_DETAILS = {
  container: "The container's name.",
  image: 'Its image.',
  registry: "The image's registry.",
};

/** A `detect` that explains each pull error with this code, and quotes the error first. */
export const forEachPullError =
  (code: string, explain: (ctx: PodContext, error: PullError) => Omit<Detection, 'evidence'> & Partial<Detection>) =>
  (ctx: PodContext): Detection[] =>
    pullErrorsOf(ctx)
      .filter(({ row }) => row.code === code)
      .map((error) => {
        const { container, image, registry } = error;
        const { details, evidence = [], ...detection } = explain(ctx, error);
        return {
          ...detection,
          explains: error,
          details: { container: container.name, image, registry, ...details },
          evidence: [quoteError(error), ...evidence],
        };
      });
