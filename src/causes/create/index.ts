import type { PodContext } from '../authoring';
import type { Cause } from '../cause';
import { causeOf, refusalBy } from './gate';
import { limitRange } from './limit-range';
import { namespaceTerminating, projectSelector } from './namespace';
import { podSecurity } from './pod-security';
import { invalid, policy } from './policy';
import { missingClass, serviceAccount } from './references';
import { scc } from './scc';
import { webhook } from './webhook';

/** In the order in which the API server runs them. */
const GATES = [
  namespaceTerminating,
  limitRange,
  serviceAccount,
  missingClass,
  projectSelector,
  scc,
  podSecurity,
  policy,
  webhook,
  invalid,
];

export const createCauses: Cause[] = GATES.map(causeOf);

/** One sentence on what was mended after the controller was last refused, where state shows it. */
export function mendedSince(ctx: PodContext): string | undefined {
  return GATES.map((gate) => {
    const said = refusalBy(gate, ctx);
    return said === undefined ? undefined : gate.mended?.(ctx, said);
  }).find((sentence) => sentence !== undefined);
}
