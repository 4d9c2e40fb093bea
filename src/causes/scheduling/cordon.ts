import { detectFilterFailure, type FilterContext, type FindingDraft } from '../../fixes/filter-failure';
import { CORDON } from '../../kube';
import { namesOf } from '../../scheduler/replay';
import { defineCause, fix, formatDuration, getObjects, observed, refTo } from '../authoring';

function explain({ ctx, failure, places, isOneNode }: FilterContext): FindingDraft {
  const nodes = failure.results.map(({ info }) => info.node);
  const evidence = nodes.slice(0, 3).flatMap(({ metadata: { name, annotations }, spec }) => {
    const age = ctx.view.age(spec.taints?.find(({ key }) => key === CORDON.key)?.timeAdded);
    const update = annotations?.['machineconfiguration.openshift.io/state'];
    return [
      ...(age === undefined ? [] : [`${name} was cordoned ${formatDuration(age)} ago.`]),
      ...(update && update !== 'Done'
        ? [`The machine config operator is updating ${name} (${update}), and uncordons it when done.`]
        : []),
    ].map((text) => observed(`node/${name}`, text));
  });
  const look = getObjects('Look for SchedulingDisabled', { resource: 'nodes' });
  return {
    summary: `${places}, which it could otherwise use, ${isOneNode ? 'is' : 'are'} cordoned.`,
    details: { nodes: namesOf(failure.results) },
    blockedBy: [places],
    culprits: nodes.map(refTo),
    evidence,
    fixes: [fix('cluster', `Uncordon ${isOneNode ? 'it' : 'them'} once the maintenance is over`, look)],
  };
}

export default defineCause({
  code: 'scheduling/cordon',
  title: 'The nodes that the pod could use are cordoned.',
  explain:
    'A cordon or a drain sets `spec.unschedulable` on a node, which then shows as SchedulingDisabled and takes no new pod. Upgrades and autoscalers cordon nodes too, and undo it themselves, so find out who did it before you uncordon.',
  details: { nodes: 'The cordoned nodes, where they could be read.' },
  stage: 'scheduling',
  detect: (ctx) => detectFilterFailure(ctx, 'scheduling/cordon', explain),
});
