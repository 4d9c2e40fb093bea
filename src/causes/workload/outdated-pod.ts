import type { PodContext } from '../../facts/context';
import type { Pod } from '../../kube/objects/pod';
import type { Workload } from '../../kube/objects/workload';
import { allContainers } from '../../kube/requests';
import { isPlainWait } from '../../kube/stages';
import { allStatuses, conditionOf, isTerminal, isTerminating } from '../../kube/status';
import { refTo } from '../../model/refs';
import { advise, observed } from '../advice';
import { defineCause } from '../cause';
import { deletePod } from '../change-pod';

export const ordinalOf = ({ metadata }: Pod): number => Number(metadata.name.slice(metadata.name.lastIndexOf('-') + 1));

/** A StatefulSet keeps the pods below its partition at the old revision on purpose. */
export function isOutdated(pod: Pod, { kind, metadata, spec, status }: Workload): boolean {
  const [own, newest] =
    kind === 'StatefulSet'
      ? [pod.metadata.labels?.['controller-revision-hash'], status.updateRevision]
      : [
          pod.metadata.labels?.['pod-template-generation'],
          metadata.annotations?.['deprecated.daemonset.template.generation'],
        ];
  const isKeptBack =
    ordinalOf(pod) - (spec.ordinals?.start ?? 0) < (spec.updateStrategy?.rollingUpdate?.partition ?? 0);
  return own !== undefined && newest !== undefined && own !== newest && !isKeptBack;
}

function whyKept({ kind, spec }: Workload): string | undefined {
  if (spec.updateStrategy?.type === 'OnDelete')
    return 'Its updateStrategy is OnDelete, so it replaces no pod by itself.';
  return kind === 'StatefulSet' && spec.podManagementPolicy !== 'Parallel'
    ? 'An OrderedReady StatefulSet waits for this pod to be Ready before it replaces any, and `rollout restart` does not change that.'
    : undefined;
}

/** A pod that is merely on its way is replaced once it has started. */
const isInTrouble = ({ pod, overdue, events }: PodContext): boolean =>
  overdue ||
  conditionOf(pod, 'PodScheduled')?.status === 'False' ||
  allStatuses(pod).some(({ state }) => !isPlainWait(state?.waiting?.reason) || state?.terminated?.exitCode) ||
  events.at(-1)?.type === 'Warning';

function imageChanges(pod: Pod, { spec }: Workload): string[] {
  return allContainers(spec.template.spec).flatMap(({ name, image }) => {
    const old = allContainers(pod.spec).find((one) => one.name === name)?.image;
    return old && old !== image ? `Container ${name} has ${old}, and the template has ${image}.` : [];
  });
}

export const outdatedPod = defineCause({
  code: 'workload/outdated-pod',
  title: 'The template has changed, and the stuck pod is not replaced.',
  explain:
    'An OrderedReady StatefulSet does nothing more until its current pod is Ready, even after the template that broke ' +
    'that pod has been mended. The same holds for updateStrategy OnDelete. The pod goes on showing the old error ' +
    "until it is deleted. Its claims are kept. The old revision's own fault is listed after this finding.",
  details: { revision: "The pod's controller-revision-hash.", updateRevision: "The StatefulSet's newest revision." },
  stage: 'containers',
  detect(subject) {
    const { pod, exists, owners, stage } = subject;
    const [owner] = owners;
    if (!exists || !owner || isTerminal(pod) || isTerminating(pod) || !isOutdated(pod, owner)) return undefined;
    const why = whyKept(owner);
    if (why === undefined || !isInTrouble(subject)) return undefined;
    return {
      summary: `The pod ${pod.metadata.name} is from an older template, and its ${owner.kind} will not replace it.`,
      stage,
      rank: -10,
      details: {
        revision: pod.metadata.labels?.['controller-revision-hash'],
        updateRevision: owner.status.updateRevision,
      },
      culprits: [refTo(pod)],
      evidence: [...imageChanges(pod, owner), why].map((text) => observed(owner.kind.toLowerCase(), text)),
      fixes: [advise('namespace', 'Delete the pod, so that it is made from the new template', deletePod(subject))],
    };
  },
});
