import { allStatuses, groupBy, hasStarted, isTerminal, isTerminating, lastProgress, MINUTE, parseTime } from '../kube';
import type { Pod, Workload } from '../kube';
import { refTo } from '../model/refs';
import type { Diagnosis, Gap } from '../model/report';
import type { Snapshot } from '../snapshot/snapshot';
import { View } from '../snapshot/view';
import { plural } from '../text/prose';
import { adapterOf } from '../workloads';
import type { Revision } from '../workloads/revision';
import { existingPodContext } from './existing-pod';
import { missingPodContext } from './missing-pod';
import { diagnosePod } from './pod';
import { groupAlike } from './pod-groups';
import type { DiagnoseOptions } from './question';
import { byWorstVerdict } from './rank';

/** Of pods that look alike, those on this many nodes are examined. Each node costs several reads. */
const MAX_NODES = 10;
const LONGEST_BACK_OFF = 17 * MINUTE;

export interface WorkloadDiagnoses {
  /** One for each cause, worst first. Empty where nothing is known. */
  diagnoses: Diagnosis[];
  gaps: Gap[];
}

export function diagnoseWorkload(snapshot: Snapshot, options: DiagnoseOptions, workload: Workload): WorkloadDiagnoses {
  const view = new View(snapshot);
  const all = adapterOf(workload)
    .revisions(view, workload)
    .flatMap((revision) => diagnoseRevision(snapshot, options, view, revision));
  // A CronJob's finished run is no news beside one that is stuck.
  const unfinished = all.filter(({ stage }) => stage);
  const diagnoses = byCause(unfinished.length > 0 ? unfinished : all).map((diagnosis) => ({
    ...diagnosis,
    subject: refTo(workload),
    gaps: mergeGaps([view.gaps, diagnosis.gaps]),
  }));
  return { diagnoses, gaps: view.gaps };
}

function diagnoseRevision(snapshot: Snapshot, options: DiagnoseOptions, view: View, revision: Revision): Diagnosis[] {
  const {
    wanted,
    desired = wanted,
    pods,
    owners: [controller],
  } = revision;
  if (pods.pending) return [];
  const { runsToCompletion, isOrdered } = adapterOf(controller);
  const present = pods.items.filter((pod) => !isTerminating(pod));
  const active = present.filter((pod) => !isTerminal(pod));
  const started = (runsToCompletion ? present : active).filter(hasStarted);
  const waiting = active.filter((pod) => !hasStarted(pod));
  const failed = present.filter(
    (pod) => isTerminal(pod) && !hasStarted(pod) && !isReplaced(pod, started, active, revision),
  );
  // A pod can be missing for no fault of its own: it was just rejected, its Job pauses, or it waits for its turn.
  const isAccountedFor =
    failed.length > 0 || (runsToCompletion && started.length > 0) || (isOrdered(controller) && waiting.length > 0);

  // Among equals, what stops a pod now comes before what ended an earlier one, unless it has ended many: those can
  // fill a quota, which is then only a symptom.
  const absent = diagnoseMissing(new View(snapshot), options, revision, active.length, isAccountedFor);
  const ended = diagnosePods(snapshot, options, view, failed);
  const diagnoses = [
    ...diagnosePods(snapshot, options, view, waiting),
    ...(failed.length > 2 * wanted ? [...ended, ...absent] : [...absent, ...ended]),
  ];
  if (diagnoses.length > 0)
    return diagnoses.map((diagnosis) => ({ ...diagnosis, replicas: { wanted: desired, started: started.length } }));

  const { status } = controller;
  const ready = pods.complete ? 0 : (status.readyReplicas ?? status.availableReplicas ?? status.numberReady ?? 0);
  const replicas = { wanted: desired, started: Math.max(started.length, ready) };
  if (!pods.complete && replicas.started < wanted) return [];
  const troubled = started.filter((pod) =>
    allStatuses(pod).some((status) => status.restartCount || !status.state?.running),
  );
  const verdict = wanted > 0 || started.length > 0 || status.succeeded ? 'started' : 'idle';
  const findings = diagnosePods(snapshot, options, view, troubled).sort(byWorstVerdict)[0]?.findings ?? [];
  return [{ subject: refTo(controller), verdict, pods: started.map(refTo), replicas, findings, gaps: [] }];
}

function diagnoseMissing(
  view: View,
  options: DiagnoseOptions,
  revision: Revision,
  active: number,
  isAccountedFor: boolean,
): Diagnosis[] {
  const {
    wanted,
    pods,
    owners: [{ status }],
  } = revision;
  const counted = status.replicas ?? status.currentNumberScheduled;
  const missing = wanted - (pods.complete ? active : Math.max(active, counted ?? 0));
  if (missing <= 0) return [];
  const ctx = missingPodContext(view, options, revision, missing);
  const isKnown = pods.complete || counted !== undefined || ctx.createError !== undefined;
  const diagnosis = diagnosePod(isAccountedFor ? { ...ctx, overdue: false } : ctx, options.cli);
  const [first] = diagnosis.findings;
  const isOwnCause = first?.stage === 'creation' && (first.code !== 'unexplained' || ctx.createError !== undefined);
  const isWorthShowing = !isAccountedFor || (diagnosis.verdict === 'stuck' && isOwnCause);
  return isKnown && isWorthShowing ? [{ ...diagnosis, pods: [] }] : [];
}

/** Diagnoses the pods of one controller, one for each group that looks alike. */
export function diagnosePods(
  snapshot: Snapshot,
  options: DiagnoseOptions,
  view: View,
  pods: readonly Pod[],
): Diagnosis[] {
  return groupAlike(pods).flatMap((byNode) => {
    const skipped = byNode.slice(MAX_NODES).flat();
    if (skipped.length > 0) {
      const message = `Did not examine ${plural(skipped.length, 'more pod')} with the same symptom on other nodes.`;
      view.note({ resource: 'pods', reason: 'not-collected', message });
    }
    return byNode.slice(0, MAX_NODES).map((group) => ({
      ...diagnosePod(existingPodContext(new View(snapshot), options, group[0]), options.cli),
      pods: group.map(refTo),
    }));
  });
}

/**
 * A failed pod no longer counts once its workload has all that it wants, or a younger pod has started in its place.
 * A pod that was created long after it ended is not its replacement but a later one's.
 */
function isReplaced(failed: Pod, started: Pod[], active: Pod[], { owners: [controller], wanted }: Revision): boolean {
  const { runsToCompletion, onePerNode } = adapterOf(controller);
  if (started.length >= wanted && (!runsToCompletion || started.length > 0)) return true;
  const created = ({ metadata }: Pod): number => parseTime(metadata.creationTimestamp) ?? 0;
  const isInItsPlace = ({ spec }: Pod): boolean => !onePerNode || spec.nodeName === failed.spec.nodeName;
  const ended = lastProgress(failed, []) ?? Infinity;
  return (
    started.some((pod) => isInItsPlace(pod) && created(pod) > created(failed)) ||
    active.some((pod) => isInItsPlace(pod) && created(pod) > ended + LONGEST_BACK_OFF)
  );
}

export const mergeGaps = (lists: Gap[][]): Gap[] => [
  ...new Map(lists.flat().map((gap) => [gap.message, gap])).values(),
];

/** Joins the diagnoses that have the same cause, and puts the worst first. */
export function byCause(diagnoses: Diagnosis[]): Diagnosis[] {
  const causeOf = ({ verdict, findings: [first] }: Diagnosis): string => `${verdict} ${first?.code ?? ''}`;
  return [...groupBy(diagnoses.toSorted(byWorstVerdict), causeOf).values()].map((same) => ({
    ...same[0],
    node: same.every(({ node }) => node === same[0].node) ? same[0].node : undefined,
    pods: same.flatMap(({ pods = [] }) => pods),
  }));
}
