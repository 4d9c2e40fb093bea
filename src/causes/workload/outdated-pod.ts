import { allContainers, allStatuses, conditionOf, isPlainWait, isTerminal, isTerminating } from '../../kube';
import type { Workload } from '../../kube';
import { adapterOf } from '../../workloads';
import { defineCause, deletePod, fix, observed, refTo, type Pod, type PodContext } from '../authoring';

function whyKept(controller: Workload): string | undefined {
  if (controller.spec.updateStrategy?.type === 'OnDelete')
    return 'Its updateStrategy is OnDelete, so it replaces no pod by itself.';
  return adapterOf(controller).isOrdered(controller)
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

export default defineCause({
  code: 'workload/outdated-pod',
  title: 'The template has changed, and the stuck pod is not replaced.',
  explain:
    'An OrderedReady StatefulSet waits for its pod to be Ready even after the template is fixed, and OnDelete ' +
    'replaces no pod. The pod shows its old error, listed after this finding, until it is deleted. Its claims are ' +
    'kept.',
  details: { revision: "The pod's controller-revision-hash.", updateRevision: "The StatefulSet's newest revision." },
  until: 'containers',
  detect(ctx) {
    const { pod, exists, controller, stage } = ctx;
    if (!exists || !controller || isTerminal(pod) || isTerminating(pod)) return undefined;
    const why = adapterOf(controller).isOutdated(pod, controller) && whyKept(controller);
    if (!why || !isInTrouble(ctx)) return undefined;
    const revision = pod.metadata.labels?.['controller-revision-hash'];
    return {
      summary: `The pod ${pod.metadata.name} is from an older template, and its ${controller.kind} will not replace it.`,
      stage,
      details: { revision, updateRevision: controller.status.updateRevision },
      culprits: [refTo(pod)],
      evidence: [...imageChanges(pod, controller), why].map((text) => observed(controller.kind.toLowerCase(), text)),
      fixes: [fix('namespace', 'Delete the pod, so that it is made from the new template', deletePod)],
    };
  },
});
