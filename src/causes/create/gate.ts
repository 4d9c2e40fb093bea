import { quoteError, secondary, type Detection, type Evidence, type PodContext } from '../authoring';
import type { Cause, Explanation } from '../cause';

/** One of the API server's admission plugins, which may refuse to create a pod. */
export interface Gate extends Explanation {
  /** How the plugin words a refusal. */
  refuses: RegExp;
  fallback?: boolean;
  /** @param said the refusal, where it is this plugin's and still stands; without it, only state can tell */
  detect(ctx: PodContext, said: string | undefined): Detection | undefined;
  /** One sentence on what has changed since this refusal, where state shows that it no longer stands. */
  mended?(ctx: PodContext, said: string): string | undefined;
}

/** A webhook's or a policy's own text can quote anything, so only their gates may claim it. */
const FREE_TEXT = /admission webhook "|failed calling (admission )?webhook|ValidatingAdmissionPolicy '/;

export function refusalBy({ refuses }: Gate, { createError }: PodContext): string | undefined {
  const text = createError?.text.replace(/\s+/g, ' ') ?? '';
  const at = text.search(refuses);
  const free = text.search(FREE_TEXT);
  return at >= 0 && (free < 0 || at <= free) ? text : undefined;
}

export function causeOf(gate: Gate): Cause {
  const { code, title, explain, details, fallback } = gate;
  const detect = (ctx: PodContext): Detection | undefined => {
    if (ctx.exists) return undefined;
    const refused = refusalBy(gate, ctx);
    const said = refused !== undefined && gate.mended?.(ctx, refused) === undefined ? refused : undefined;
    const detection = gate.detect(ctx, said);
    return detection && { rank: said === undefined ? 1 : 0, ...detection };
  };
  return { code, title, explain, details, fallback, stage: 'creation', detect };
}

/** The refusal as evidence. Where a table repeats it in a form that is easier to read, it is left to `-o wide`. */
export function quoted({ createError }: PodContext, said: string | undefined, { repeated = false } = {}): Evidence[] {
  if (!createError || said === undefined) return [];
  return [repeated ? secondary(quoteError(createError)) : quoteError(createError)];
}
