import { REJECTIONS } from '../messages/admission';
import type { MessageRow } from '../messages/match';
import { memoize, type PodContext } from './context';
import { matchError, type MatchedError } from './errors';

/** The API server's answer to the controller. `line` is its text without the line breaks of a paste. */
export type Rejection = MatchedError<MessageRow> & { line: string };

export const rejectionOf = memoize((ctx): Rejection | undefined => {
  const error = ctx.createError;
  return error && { ...matchError(ctx, REJECTIONS, error), line: error.text.replace(/\s+/g, ' ') };
});

export const rejectionBy = (ctx: PodContext, code: string): Rejection | undefined =>
  rejectionOf(ctx)?.row?.code === code ? rejectionOf(ctx) : undefined;
