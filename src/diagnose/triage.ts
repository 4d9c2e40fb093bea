import {
  controllerOf,
  groupBy,
  hasStarted,
  isTerminal,
  isTerminating,
  parseSelector,
  selects,
  templateOf,
  wasRejectedByKubelet,
  WORKLOAD_KINDS,
} from '../kube';
import type { Pod, Workload } from '../kube';
import type { Diagnosis, Gap } from '../model/report';
import type { Snapshot } from '../snapshot/snapshot';
import { View } from '../snapshot/view';
import { capitalised } from '../text/prose';
import { ownersOf } from '../workloads/owners';
import { existingPodContext } from './existing-pod';
import { missingNamespace } from './find-subject';
import { diagnosePod } from './pod';
import type { DiagnoseOptions, Question } from './question';
import { byCause, diagnosePods, diagnoseWorkload, mergeGaps } from './workload';

export interface Triage {
  /** What is stuck or starting. */
  items: Diagnosis[];
  gaps: Gap[];
  /** Why it cannot be said that nothing is stuck. */
  blindSpot?: string;
}

/** Everything in scope that has not started: one item for each workload and cause, and each pod that has no workload. */
export function triage(snapshot: Snapshot, options: DiagnoseOptions, { namespace, kind, labels }: Question): Triage {
  const view = new View(snapshot);
  // A workload's labels need not be its pods', so the lists are read whole and filtered here.
  const pods = view.list('Pod', { namespace });
  const lists = WORKLOAD_KINDS.map((workloadKind) => view.list(workloadKind, { namespace }));
  if (pods.pending) return { items: [], gaps: view.gaps };
  const selector = parseSelector(labels ?? '');
  const isSelected = ({ metadata }: { metadata: { labels?: Record<string, string> } }): boolean =>
    selects(selector, metadata.labels);
  const hasOwner = (object: Pod | Workload): boolean => ownersOf(view.optional, object).length > 0;

  const selectedPods = pods.items.filter(isSelected);
  const withSelectedPods = new Set(labels ? selectedPods.flatMap((pod) => ownersOf(view.optional, pod)) : []);
  const workloads = lists
    .flatMap(({ items }) => items)
    .filter((workload) => (kind && kind !== 'Pod' ? workload.kind === kind : !hasOwner(workload)))
    .filter((workload) => isSelected(workload) || isSelected(templateOf(workload)) || withSelectedPods.has(workload));
  const loose = kind && kind !== 'Pod' ? [] : selectedPods.filter((pod) => !hasOwner(pod));

  const judged = workloads.map((workload) => diagnoseWorkload(snapshot, options, workload));
  const all = [...judged.flatMap(({ diagnoses }) => diagnoses), ...diagnoseLoosePods(snapshot, options, view, loose)];
  const gaps = mergeGaps([
    view.gaps,
    ...judged.filter(({ diagnoses }) => diagnoses.length === 0).map((one) => one.gaps),
  ]);
  const subjects = workloads.length + loose.length;
  const unreadable = [pods, ...lists].find(({ gap }) => gap && gap.reason !== 'not-collected')?.gap;
  // A paste of one pod or workload is a question about it, whatever its state.
  if (!pods.complete && !unreadable && subjects === 1) {
    const items =
      all.length > 0
        ? all
        : loose.map((pod) => diagnosePod(existingPodContext(new View(snapshot), options, pod), options.cli));
    return items.length > 0 ? { items, gaps: [] } : { items, gaps, blindSpot: pods.gap.message };
  }
  const typo = subjects === 0 && namespace !== undefined ? missingNamespace(view, namespace) : undefined;
  if (typo) return { items: [], gaps, blindSpot: capitalised(typo) };
  const items = all.filter(({ verdict }) => verdict === 'stuck' || verdict === 'starting');
  return { items, gaps, blindSpot: (unreadable ?? (subjects === 0 ? pods.gap : undefined))?.message };
}

/** Pods with no owner, or with one that cannot be read: an operator's resource, or a workload that was not collected. */
function diagnoseLoosePods(snapshot: Snapshot, options: DiagnoseOptions, view: View, pods: Pod[]): Diagnosis[] {
  const ownerKey = (pod: Pod): string => {
    const owner = controllerOf(pod);
    const isShared = owner && owner.kind !== 'Node';
    return [pod.metadata.namespace, ...(isShared ? [owner.kind, owner.name] : [pod.metadata.name])].join('/');
  };
  return [
    ...groupBy(
      pods.filter((pod) => !isTerminating(pod)),
      ownerKey,
    ).values(),
  ].flatMap((siblings) => {
    const created = ({ metadata }: Pod): string => metadata.creationTimestamp ?? '';
    const newestStart = siblings.filter(hasStarted).map(created).sort().at(-1) ?? '';
    // A build or a pipeline step that failed in an init container is its owner's record of a run that is over.
    const isOver = (pod: Pod): boolean =>
      isTerminal(pod) &&
      (newestStart > created(pod) || (!wasRejectedByKubelet(pod) && controllerOf(pod) !== undefined));
    const waiting = siblings.filter((pod) => !hasStarted(pod) && !isOver(pod));
    const [first] = waiting;
    const owner = first && siblings.length > 1 ? controllerOf(first) : undefined;
    return byCause(diagnosePods(snapshot, options, view, waiting)).map((diagnosis) =>
      owner
        ? { ...diagnosis, subject: { ...diagnosis.subject, kind: owner.kind, name: owner.name } }
        : { ...diagnosis, pods: undefined },
    );
  });
}
