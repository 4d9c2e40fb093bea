import { conditionOf } from '../../kube/status';
import type { Cluster } from '../../scheduler/cluster';
import { podsIn, readCluster, readNodes } from '../../scheduler/read-cluster';
import { replay, type NodeResult } from '../../scheduler/replay';
import type { Pod, PodContext } from '../authoring';
import { forecast, futurePod, type Forecast } from './forecast';
import { injectionOf } from './injected-selector';
import { schedulerSaid, type ReportedFitError } from './said';

/** What the replay and the scheduler each make of one pod. */
export interface FilterResults {
  ctx: PodContext;
  /** The pod that was judged. Of a manifest's replicas, it is the first that does not fit. */
  pod: Pod;
  cluster: Cluster;
  verdicts: NodeResult[];
  said?: ReportedFitError;
  forecast?: Forecast;
  /** No pods were read: the scheduler has not been asked, so only what holds in any case is told. */
  cursory?: boolean;
}

export const awaitsScheduler = ({ pod, stage }: PodContext): boolean =>
  !pod.spec.nodeName && (stage === 'creation' || stage === 'scheduling');

export const usesDefaultScheduler = ({ spec }: Pod): boolean =>
  (spec.schedulerName || 'default-scheduler') === 'default-scheduler';

export const isGated = (pod: Pod): boolean =>
  !!pod.spec.schedulingGates?.length ||
  (pod.partial === true && conditionOf(pod, 'PodScheduled')?.reason === 'SchedulingGated');

function cursory(ctx: PodContext): FilterResults | undefined {
  const cluster = readNodes(ctx.view.optional);
  const own = ctx.exists ? ctx.pod : futurePod(ctx);
  const pod = { ...own, spec: { ...own.spec, volumes: undefined, resourceClaims: undefined } };
  return cluster && { ctx, pod, cluster, verdicts: replay(pod, cluster), cursory: true };
}

/** What a pod from `describe` text seems to lack counts only where the scheduler names it too. */
function confirmed(verdicts: NodeResult[], said: ReportedFitError | undefined): NodeResult[] {
  const kinds = new Set(said?.reasons.map(({ kind }) => kind));
  return verdicts.map((verdict) => ({
    ...verdict,
    obstacles: verdict.obstacles.filter(({ kind }) => kinds.has(kind)),
  }));
}

function refused(ctx: PodContext, said: ReportedFitError | undefined): FilterResults | undefined {
  const { pod, view } = ctx;
  // The fixes need these. Asking now spares a second replay when they arrive.
  if (said?.reasons.some(({ kind }) => kind === 'resources'))
    view.optional.list('LimitRange', { namespace: pod.metadata.namespace });
  injectionOf(ctx);
  const read = readCluster(
    view,
    pod,
    said?.reasons.some(({ kind }) => kind === 'existing-anti-affinity'),
  );
  if (!read || (read.nodes.length === 0 && podsIn(view.optional, pod.metadata.namespace).pending)) return undefined;
  const cluster = {
    ...read,
    hasAllNodes: read.hasAllNodes || (read.nodes.length > 0 && said?.total === read.nodes.length),
  };
  const verdicts = replay(pod, cluster);
  return { ctx, pod, cluster, said, verdicts: pod.partial ? confirmed(verdicts, said) : verdicts };
}

/** Undefined while reads are on their way, and for a pod that the scheduler does not place. */
export function survey(ctx: PodContext): FilterResults | undefined {
  const { pod } = ctx;
  if (!awaitsScheduler(ctx)) return undefined;
  if (ctx.predicted) return forecast(ctx);
  const said = schedulerSaid(ctx);
  const condition = conditionOf(pod, 'PodScheduled');
  if (said ?? (condition?.status === 'False' && condition.reason !== 'SchedulingGated')) return refused(ctx, said);
  return pod.partial ? undefined : cursory(ctx);
}
