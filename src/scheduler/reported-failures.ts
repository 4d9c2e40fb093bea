import { groupBy, isControlPlaneTaint, stateBehind } from '../kube';
import { byImportance, failureNameOf, type FilterFailure } from './failures';
import type { FitError, Reason } from './fit-error';

const isControlPlane = ({ taint }: Reason): boolean => taint !== undefined && isControlPlaneTaint(taint);
const isSelector = ({ kind }: Reason): boolean => kind === 'node-affinity' || kind === 'node-name';

/** Cordons and taints are checked before the selector, so their nodes may be no candidates. */
const isBeforeSelector = ({ kind }: Reason): boolean => kind === 'cordon' || kind === 'taint';

const isPinned = ({ variant }: Reason): boolean => variant === 'pinned';

function weightOf(reason: Reason, hasPassedSelector: boolean): number {
  const count = reason.count ?? 1;
  if (reason.kind === 'volume-affinity' || reason.kind === 'volume-zone') return 0.25;
  if (isSelector(reason)) return 0.1;
  if (reason.kind !== 'taint' || (reason.taint && stateBehind(reason.taint))) return count;
  if (hasPassedSelector) return 0;
  // Most clusters have some pool with a taint of its own; a hidden taint may as well be pressure.
  return reason.taint ? 0.15 : 0.2;
}

/** The failures by the scheduler's message alone, the one that matters most first. */
export function reportedFailures({ reasons, total }: FitError): FilterFailure[] {
  const known = reasons.filter(failureNameOf);
  const excludesAll = (reason: Reason): boolean => isSelector(reason) && reason.count === total && total !== undefined;
  const hasPassedSelector = reasons.some((reason) => !isSelector(reason) && !isBeforeSelector(reason));
  const isBackground = (reason: Reason): boolean =>
    isControlPlane(reason) || isPinned(reason) || (isSelector(reason) && hasPassedSelector);
  const choices = [
    known.filter(excludesAll),
    known.filter((reason) => !isBackground(reason)),
    known.filter(isControlPlane),
  ];
  const foreground = choices.find(({ length }) => length > 0) ?? [];
  const isAmbiguous = foreground.some(isSelector) && foreground.some(isBeforeSelector);
  const hidesNodes = reasons.some((reason) => isSelector(reason) && !isPinned(reason));
  const failures = [...groupBy(foreground, failureNameOf)].flatMap(([name, same]) => {
    const isUnnamed = same.some(({ kind, taint }) => kind === 'taint' && !taint);
    const mayBeElsewhere = same.some(isBeforeSelector) && hidesNodes;
    const likely = isUnnamed || mayBeElsewhere || isAmbiguous;
    // Where other nodes are known to be candidates, a fault that may be on none of those comes second.
    const weights = same.map((reason) => weightOf(reason, hasPassedSelector));
    const weight = mayBeElsewhere && hasPassedSelector ? 0 : Math.max(...weights);
    return name ? { name, results: [], unconfirmedReasons: same, weight, likely } : [];
  });
  return byImportance(failures);
}
