import type { Pod } from '../kube';
import { withNode, type Cluster } from './cluster';
import { isFeasible, runFilters } from './replay';

/** Beyond this many, the rest are taken to fit. */
const MAX_REPLICAS = 5000;

export interface Placement {
  placed: number;
  /** The cluster with those replicas on it. */
  cluster: Cluster;
  /** The first replica that fits nowhere. */
  left?: Pod;
}

/** Places replicas one after another, going round the nodes, so that each counts against the next. */
export function placeReplicas(replica: (index: number) => Pod, count: number, start: Cluster): Placement {
  let [cluster, next] = [start, 0];
  for (let placed = 0; placed < Math.min(count, MAX_REPLICAS); placed++) {
    const pod = replica(placed);
    const judge = runFilters(pod, cluster);
    const home = [...cluster.nodes.slice(next), ...cluster.nodes.slice(0, next)].find((info) =>
      isFeasible(judge(info)),
    );
    if (!home) return { placed, cluster, left: pod };
    next = cluster.nodes.indexOf(home) + 1;
    cluster = withNode(cluster, home.with(pod));
  }
  return { placed: count, cluster };
}
