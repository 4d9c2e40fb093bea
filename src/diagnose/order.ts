import { compareText } from '../model/refs';
import type { Diagnosis, Verdict } from '../model/report';

const VERDICTS: Verdict[] = ['stuck', 'starting', 'started', 'idle'];

const byVerdict = (a: Diagnosis, b: Diagnosis): number => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict);

/** Among one workload's diagnoses: the worst verdict, and of those the one that explains most. */
export function bySeverity(a: Diagnosis, b: Diagnosis): number {
  const vagueness = ({ findings: [first] }: Diagnosis): number =>
    !first ? 3 : first.code === 'unexplained' ? 2 : Number(first.code === 'workload/awaiting-retry');
  return byVerdict(a, b) || vagueness(a) - vagueness(b);
}

/** Among a report's items: worst first, then by namespace and name. */
export const byItemOrder = (a: Diagnosis, b: Diagnosis): number =>
  byVerdict(a, b) ||
  compareText(a.subject.namespace ?? '', b.subject.namespace ?? '') ||
  compareText(a.subject.name, b.subject.name);
