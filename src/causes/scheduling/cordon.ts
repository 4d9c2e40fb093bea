import { CORDON } from '../../kube';
import { namesOf } from '../../scheduler';
import { defineCause, fix, formatDuration, getObjects, observed, refTo } from '../authoring';
import type { Evidence, Node, PodContext } from '../authoring';
import { onFilterFailure } from '../shared/filter-failure';

function describeCordon({ view }: PodContext, { metadata: { name, annotations }, spec }: Node): Evidence[] {
  const age = view.age(spec.taints?.find(({ key }) => key === CORDON.key)?.timeAdded);
  const state = annotations?.['machineconfiguration.openshift.io/state'] || 'Done';
  return [
    age !== undefined && `${name} was cordoned ${formatDuration(age)} ago.`,
    state !== 'Done' && `The machine config operator is updating ${name} (${state}), and uncordons it when done.`,
  ].flatMap((text) => (text ? observed(`node/${name}`, text) : []));
}

export default defineCause({
  code: 'scheduling/cordon',
  title: 'The nodes that the pod could use are cordoned.',
  explain:
    'A cordon or a drain sets `spec.unschedulable`, and the node shows as SchedulingDisabled. Upgrades and autoscalers cordon nodes too, and undo it themselves, so check who did it before you uncordon.',
  details: { nodes: 'The cordoned nodes, where they could be read.' },
  stage: 'scheduling',
  detect: onFilterFailure(({ ctx, failure, nodesPhrase, isSingular }) => {
    const nodes = failure.results.map(({ info }) => info.node);
    const look = getObjects('Look for SchedulingDisabled', { resource: 'nodes' });
    return {
      summary: `${nodesPhrase}, which it could otherwise use, ${isSingular ? 'is' : 'are'} cordoned.`,
      details: { nodes: namesOf(failure.results) },
      blockedBy: [nodesPhrase],
      culprits: nodes.map(refTo),
      evidence: nodes.slice(0, 3).flatMap((node) => describeCordon(ctx, node)),
      fixes: [fix('cluster', `Uncordon ${isSingular ? 'it' : 'them'} once the maintenance is over`, look)],
    };
  }),
});
