import { CORDON } from '../../kube';
import { namesOf } from '../../scheduler';
import { fix, formatDuration, getObjects, observedIf, refTo } from '../authoring';
import { defineFilterCause } from '../shared/filter-failure';

export default defineFilterCause({
  code: 'scheduling/cordon',
  title: 'The nodes that the pod could use are cordoned.',
  explain:
    'A cordon or a drain sets `spec.unschedulable`, and the node shows as SchedulingDisabled. Upgrades and autoscalers cordon nodes too, and undo it themselves, so check who did it before you uncordon.',
  details: { nodes: 'The cordoned nodes, where they could be read.' },
  draft({ ctx, failure, places, isOneNode }) {
    const nodes = failure.results.map(({ info }) => info.node);
    const evidence = nodes.slice(0, 3).flatMap(({ metadata: { name, annotations }, spec }) => {
      const age = ctx.view.age(spec.taints?.find(({ key }) => key === CORDON.key)?.timeAdded);
      const update = annotations?.['machineconfiguration.openshift.io/state'] || 'Done';
      const updating = `The machine config operator is updating ${name} (${update}), and uncordons it when done.`;
      return [
        ...observedIf(age !== undefined, `node/${name}`, `${name} was cordoned ${formatDuration(age ?? 0)} ago.`),
        ...observedIf(update !== 'Done', `node/${name}`, updating),
      ];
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
  },
});
