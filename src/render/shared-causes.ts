import { groupBy } from '../kube/group-by';
import type { Diagnosis, Finding, Report } from '../model/report';

/** The stuck items that have one root cause. */
export interface SharedCause {
  finding: Finding;
  items: [Diagnosis, ...Diagnosis[]];
}

/** Those that hold up the most come first. The item that is blamed, if it is among them, speaks for the rest. */
export function sharedCauses({ items }: Report<Diagnosis>): SharedCause[] {
  const keyOf = ({ findings: [first], subject }: Diagnosis): string =>
    first?.fault ?? JSON.stringify([first?.code, first?.summary, subject.namespace]);
  const culpritCount = ({ findings: [first] }: Diagnosis): number => first?.culprits.length ?? 0;
  const stuck = items.filter(({ verdict }) => verdict === 'stuck');
  return [...groupBy(stuck, keyOf).values()]
    .flatMap((group) => {
      const finding = group.sort((a, b) => culpritCount(a) - culpritCount(b))[0].findings[0];
      return finding ? [{ finding, items: group }] : [];
    })
    .sort((a, b) => b.items.length - a.items.length);
}
