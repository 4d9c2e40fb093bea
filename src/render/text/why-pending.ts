import type { Diagnosis, Report } from '../../model/report';
import { diagnosisLines } from './diagnosis';
import { gapLines } from './finding';
import { stack, type Screen } from './screen';
import { triageLines } from './triage';

/** @param named the user named the subjects, and so wants each in full, not a table */
export function whyPendingLines(screen: Screen, report: Report<Diagnosis>, named: boolean): string[] {
  const { items, observedAt, gaps } = report;
  if (items.length > 1 && !named) return triageLines(screen, report);
  const blocks =
    items.length > 0
      ? items.map((item) => diagnosisLines(screen, item, observedAt))
      : [['Nothing is stuck or starting.']];
  return stack(...blocks, gapLines(screen, gaps));
}
