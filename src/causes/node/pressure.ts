import type { Pressure } from '../../facts/signals';
import { isTerminal } from '../../kube/status';
import type { Fix } from '../../model/report';
import { defineCause, listed, secondary, type Detection, type PodContext } from '../authoring';
import type { Cause } from '../cause';
import { conditionFailure } from '../../evidence/filter-failure';
import { wasRefusedFor, willBeRefused } from './pressure-refusal';
import { PRESSURE_DETAILS, SHORT_OF, factsOf, storyOf } from './pressure-story';

export const PRESSURE_CODES: Record<Pressure, string> = {
  DiskPressure: 'node/disk-pressure',
  MemoryPressure: 'node/memory-pressure',
  PIDPressure: 'node/pid-pressure',
};
function cannotBeScheduled(ctx: PodContext, pressure: Pressure): Detection | undefined {
  const wall = conditionFailure(ctx, pressure);
  if (!wall) return undefined;
  const { nodes, rank, confidence } = wall;
  const [first] = nodes;
  const short = `short of ${SHORT_OF[pressure]} (${pressure})`;
  if (first === undefined) {
    const steps = [{ description: 'See which nodes, and why', command: ctx.cli.plugin('node-conditions') }];
    const fixes: Fix[] = [
      {
        summary: `Free ${SHORT_OF[pressure]} on those nodes. Tolerating the taint does not help`,
        access: 'cluster',
        disruptive: false,
        steps,
      },
    ];
    return {
      summary: `It cannot be scheduled: nodes that could take it are ${short}.`,
      stage: 'scheduling',
      rank,
      confidence,
      fault: pressure,
      evidence: wall.evidence,
      fixes,
    };
  }
  const story = storyOf(ctx.view, ctx.cli, first, pressure, ctx.pod.metadata.namespace);
  const verb =
    story.state === 'holding' || story.state === 'over'
      ? nodes.length > 1
        ? 'were'
        : 'was'
      : nodes.length > 1
        ? 'are'
        : 'is';
  const wait: Fix = {
    summary: 'Wait: the taint is about to be lifted',
    access: 'namespace',
    disruptive: false,
    steps: [{ description: 'The scheduler then tries again by itself' }],
  };
  return {
    ...factsOf(story, pressure, first),
    summary: `It cannot be scheduled: ${listed(nodes, 3)} ${verb} ${short}.`,
    stage: 'scheduling',
    rank,
    confidence,
    evidence: [
      ...(nodes.length > 1 ? [{ source: `node/${first}`, text: `On ${first}:` }] : []),
      ...story.evidence,
      ...wall.evidence.map((one) => (story.evidence.length > 1 ? secondary(one) : one)),
    ],
    fixes: story.fixes.length > 0 ? story.fixes : [wait],
  };
}

function pressureCause(pressure: Pressure, explain: string): Cause {
  return defineCause({
    code: PRESSURE_CODES[pressure],
    stage: 'containers',
    title: `The node is short of ${SHORT_OF[pressure]}.`,
    explain,
    details: PRESSURE_DETAILS,
    detect(subject) {
      const { pod } = subject;
      if (isTerminal(pod)) return wasRefusedFor(subject, pressure);
      return pod.spec.nodeName
        ? willBeRefused(subject, pod.spec.nodeName, pressure)
        : cannotBeScheduled(subject, pressure);
    },
  });
}

export const diskPressure = pressureCause(
  'DiskPressure',
  'When free space or inodes fall below an eviction threshold, the kubelet evicts running pods, turns new ones ' +
    'away whatever they tolerate, and has its node tainted, so that others cannot be scheduled. The taint comes some ' +
    'seconds late, which is how a pod can be scheduled and then refused.\n\n' +
    "Pods are ranked by the kubelet's statistics, since an eviction message can blame an innocent container. What a " +
    'pod wrote to a hostPath is counted for no pod, and outlives it. Only freeing the space helps: a removed taint ' +
    'returns. The condition then lasts for `evictionPressureTransitionPeriod`, by default five minutes.',
);

export const memoryPressure = pressureCause(
  'MemoryPressure',
  'When `memory.available` falls below its eviction threshold, the kubelet evicts pods, first those that use most ' +
    'above their request, turns away BestEffort pods, and has its node tainted. Memory requests that match real use ' +
    'keep the scheduler from overfilling a node. The condition outlasts the shortage by `evictionPressureTransitionPeriod`.',
);

export const pidPressure = pressureCause(
  'PIDPressure',
  'When `pid.available` falls below its eviction threshold, the kubelet evicts pods, turns new ones away, and has its ' +
    "node tainted. Threads count as processes. The kubelet's `podPidsLimit` keeps one pod from taking them all.",
);
