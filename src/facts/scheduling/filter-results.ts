import { conditionOf } from '../../kube';
import { podsIn, readCluster, readNodes, replay, type Attempt, type Comparison, type FitError } from '../../scheduler';
import type { PodContext } from '../context';
import { podToSchedule } from '../placement';
import { forecastManifest, type Forecast } from './forecast';
import { injectedSelectorOf } from './injected-selector';
import { awaitsScheduler, fitErrorOf } from './queue';

/** Of a manifest's replicas, `pod` is the first that does not fit. */
export interface FilterResults extends Attempt {
  ctx: PodContext;
  forecast?: Forecast;
  /** No pods were read: the scheduler has not been asked, so only what holds in any case is reported. */
  nodesOnly?: boolean;
}

export type ComparedResults = FilterResults & Comparison;

function filterNodesOnly(ctx: PodContext): FilterResults | undefined {
  const cluster = readNodes(ctx.view.optional);
  const own = podToSchedule(ctx);
  const pod = { ...own, spec: { ...own.spec, volumes: undefined, resourceClaims: undefined } };
  return cluster && { ctx, pod, cluster, results: replay(pod, cluster), nodesOnly: true };
}

function filterUnschedulable(ctx: PodContext, fitError: FitError | undefined): FilterResults | undefined {
  const { pod, view } = ctx;
  const { namespace } = pod.metadata;
  const reported = new Set(fitError?.reasons.map(({ kind }) => kind));
  // The fixes need these. Asking now spares a second replay when they arrive.
  if (reported.has('resources')) view.optional.list('LimitRange', { namespace });
  injectedSelectorOf(ctx);
  const read = readCluster(view, pod, reported.has('existing-anti-affinity'));
  if (!read || (read.nodes.length === 0 && podsIn(view.optional, namespace).pending)) return undefined;
  const hasAllNodes = read.hasAllNodes || (read.nodes.length > 0 && fitError?.total === read.nodes.length);
  const cluster = { ...read, hasAllNodes };
  // What a pod from `describe` text seems to lack counts only where the scheduler names it too.
  const results = replay(pod, cluster).map((result) =>
    pod.partial ? { ...result, obstacles: result.obstacles.filter(({ kind }) => reported.has(kind)) } : result,
  );
  return { ctx, pod, cluster, fitError, results };
}

/** Undefined while reads are on their way, and for a pod that the scheduler does not place. */
export function filterResultsOf(ctx: PodContext): FilterResults | undefined {
  const { pod } = ctx;
  if (!awaitsScheduler(ctx)) return undefined;
  if (ctx.predicted) return forecastManifest(ctx);
  const fitError = fitErrorOf(ctx);
  const condition = conditionOf(pod, 'PodScheduled');
  const isUnschedulable = condition?.status === 'False' && condition.reason !== 'SchedulingGated';
  if (fitError ?? isUnschedulable) return filterUnschedulable(ctx, fitError);
  return pod.partial ? undefined : filterNodesOnly(ctx);
}
