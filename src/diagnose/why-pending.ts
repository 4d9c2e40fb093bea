import { refTo, typedName } from '../model/refs';
import type { Diagnosis, Gap } from '../model/report';
import type { Snapshot } from '../snapshot/snapshot';
import { View } from '../snapshot/view';
import { existingPodContext } from './existing-pod';
import { findSubjects, type Subject } from './find-subject';
import { diagnosePod } from './pod';
import { reportOf, type Answer, type DiagnoseOptions, type Question } from './question';
import { byItemOrder } from './rank';
import { triage } from './triage';
import { diagnoseWorkload, mergeGaps } from './workload';

export function whyPending(snapshot: Snapshot, options: DiagnoseOptions, question: Question): Answer<Diagnosis> {
  if (question.targets.length === 0) {
    const { items, gaps, blindSpot } = triage(snapshot, options, question);
    const found = items.some(({ verdict }) => verdict === 'stuck');
    return answerWith(snapshot, items, gaps, blindSpot && !found ? [blindSpot] : []);
  }
  const searches = question.targets.map((target) => findSubjects(new View(snapshot), target, question.namespace));
  const subjects = new Set(searches.flatMap(({ found }) => found));
  const results = [...subjects].map((subject) => diagnose(snapshot, options, subject));
  const unanswered = [
    ...searches.flatMap(({ problem }) => problem ?? []),
    ...results.filter((result) => typeof result === 'string'),
  ];
  return answerWith(
    snapshot,
    results.filter((result) => typeof result !== 'string'),
    [],
    unanswered,
  );
}

export function answerWith(
  snapshot: Snapshot,
  items: Diagnosis[],
  gaps: Gap[],
  unanswered: string[],
): Answer<Diagnosis> {
  const report = reportOf(snapshot, 'DiagnosisList', items.toSorted(byItemOrder), gaps);
  return { report, blocked: items.some(({ verdict }) => verdict === 'stuck'), unanswered: [...new Set(unanswered)] };
}

/** One item for the subject, or the reason why there is none. */
function diagnose(snapshot: Snapshot, options: DiagnoseOptions, subject: Subject): Diagnosis | string {
  if (subject.kind === 'Pod') return diagnosePod(existingPodContext(new View(snapshot), options, subject), options.cli);
  const {
    diagnoses: [worst, ...others],
    gaps,
  } = diagnoseWorkload(snapshot, options, subject);
  if (!worst) return `Cannot tell about ${typedName(refTo(subject))}. ${gaps[0]?.message ?? ''}`.trim();
  const shown = new Set(['unexplained', ...worst.findings.map(({ code }) => code)]);
  const more = others.flatMap(({ findings }) => findings.slice(0, 1)).filter(({ code }) => !shown.has(code));
  const findings = [...worst.findings, ...more];
  return {
    ...worst,
    findings: [
      ...findings.filter(({ severity }) => severity === 'blocker'),
      ...findings.filter(({ severity }) => severity !== 'blocker'),
    ],
    gaps: mergeGaps([worst, ...others].map((diagnosis) => diagnosis.gaps)),
  };
}
