import type { Node, Pod } from '../kube';
import type { View } from '../snapshot/view';
import { NodeInfo } from './cluster';
import { nodeAffinity } from './filters/node-affinity';
import { nodePorts } from './filters/node-ports';
import { nodeResourcesFit } from './filters/node-resources-fit';
import { taintToleration } from './filters/taint-toleration';
import type { Obstacle } from './obstacle';
import { clusterOf } from './read-cluster';
import { prepareFilters } from './replay';

/** A kubelet runs four of the scheduler's filters again. This is the first failure that it would act on. */
export function kubeletObstacle(view: View, pod: Pod, node: Node, otherPods: Pod[]): Obstacle | undefined {
  const info = new NodeInfo(node, otherPods, true);
  const filters = [nodeResourcesFit, nodeAffinity, nodePorts, taintToleration];
  const judge = prepareFilters(pod, clusterOf(view, [node], false), filters);
  return judge(info).obstacles.find((found) => {
    // It ignores an extended resource that its node does not list.
    if (found.kind === 'resources') return found.requested > 0n && info.allocatable.has(found.resource);
    if (found.kind !== 'taint') return true;
    // Admission gives every pod a toleration for a node that is not ready.
    return found.taint.effect === 'NoExecute' && !/\/(not-ready|unreachable)$/.test(found.taint.key);
  });
}
