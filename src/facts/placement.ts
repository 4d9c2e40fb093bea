import { matchesNodeAffinity, untoleratedTaints, type Node, type Pod, type PodSpec } from '../kube';
import { toleratesCordon } from '../scheduler/filters/node-unschedulable';
import { adapterOf } from '../workloads';
import type { PodContext } from './context';

/** The pod as the scheduler gets it: one that does not exist, with what its controller will add. */
export const podToSchedule = ({ pod, owner, exists, predicted }: PodContext): Pod =>
  (owner && !exists ? adapterOf(owner).asCreated?.(pod, predicted) : undefined) ?? pod;

export const isOnePerNode = ({ owner }: PodContext): boolean => !!owner && !!adapterOf(owner).onePerNode;

/** A DaemonSet's pod, or a static pod. */
export const belongsToNode = ({ metadata }: Pod): boolean =>
  metadata.ownerReferences?.some(({ kind }) => kind === 'Node' || adapterOf({ kind }).onePerNode) ?? false;

/** By selector, affinity, cordon and taints alone, whatever runs on the node. */
export const isSchedulableOn = (spec: PodSpec, node: Node): boolean =>
  matchesNodeAffinity(spec, node) &&
  untoleratedTaints(spec, node).length === 0 &&
  (!node.spec.unschedulable || toleratesCordon(spec));

/** Undefined where the nodes are unknown. */
export function schedulableNodes(ctx: PodContext): string[] | undefined {
  const { spec } = podToSchedule(ctx);
  if (spec.nodeName) return [spec.nodeName];
  const { items, complete } = ctx.view.list('Node');
  return complete
    ? items.filter((node) => isSchedulableOn(spec, node)).map(({ metadata }) => metadata.name)
    : undefined;
}
