import { countsBytes, describeSignal, isCrossed, signalsOf, type Pressure, type Signal } from '../../facts/signals';
import { lastSeen } from '../../kube/events';
import { nodeNamed } from '../../kube/objects/node';
import { controllerOf } from '../../kube/owners';
import { conditionOf } from '../../kube/status';
import { SECOND, parseDuration } from '../../kube/time';
import { kubeletOf } from '../../kubelet/effective';
import type { Fix, Step } from '../../model/report';
import type { View } from '../../snapshot/view';
import type { CommandLine } from '../../text/command-line';
import {
  capitalised,
  formatDuration,
  listed,
  qualifiedName,
  quoteEvent,
  type Detection,
  type Evidence,
  type Ref,
} from '../authoring';
import { usageOf } from './usage';

export const SHORT_OF: Record<Pressure, string> = {
  DiskPressure: 'disk space',
  MemoryPressure: 'memory',
  PIDPressure: 'process IDs',
};

/** What is known of one kind of pressure on one node. */
export interface Story {
  /** `holding`: there is room again, and the transition period keeps the condition. */
  state: 'pressed' | 'holding' | 'over' | 'unknown';
  evidence: Evidence[];
  culprits: Ref[];
  details: Record<string, unknown>;
  /** The ways to end the pressure. */
  fixes: Fix[];
}

export const PRESSURE_DETAILS = {
  node: 'The node.',
  signal: 'The eviction signal that is below its threshold, such as nodefs.available.',
  threshold: 'That threshold, as the kubelet has it.',
  available: 'The measured value, in bytes, inodes or processes.',
  capacity: 'The total, in the same unit.',
  unaccounted: 'How much of what is in use belongs to no pod and no image.',
  clearsWithinSeconds: 'Set once there is room again: how long the condition can still last.',
};

export const factsOf = (
  { culprits, details }: Story,
  pressure: Pressure,
  node: string,
): Pick<Detection, 'culprits' | 'details' | 'fault'> => ({ culprits, details, fault: `${pressure} ${node}` });

export const waitForRecovery = (cli: CommandLine, node: string, pressure: Pressure): Step => ({
  description: 'Wait for the kubelet to lift the condition',
  command: cli.command('wait', `node/${node}`, `--for=condition=${pressure}=False`, '--timeout=10m'),
});

/** @param namespace the user's own, in which stopping a pod needs no more than namespace rights */
export function storyOf(view: View, cli: CommandLine, name: string, pressure: Pressure, namespace?: string): Story {
  const node = view.get('Node', name).value;
  const condition = node && conditionOf(node, pressure);
  const signals = signalsOf(view, name).filter((signal) => signal.condition === pressure);
  const watched = signals.filter(({ threshold }) => threshold !== undefined);
  const nodeEvents = view.optional.eventsOf(nodeNamed(name)).items;
  const told = (some: Signal[]): Evidence[] =>
    some.map((signal) => ({ source: `node/${name}`, text: describeSignal(signal) }));
  const byShare = ({ available = 0, capacity = 1 }: Signal): number => available / capacity;
  const tightest = (watched.length > 0 ? watched : signals).toSorted((a, b) => byShare(a) - byShare(b));
  const age = view.age(condition?.lastTransitionTime);

  if (condition?.status === 'False') {
    const text = `${name} has recovered${age === undefined ? '' : `, ${formatDuration(age)} ago`}.`;
    return {
      state: 'over',
      evidence: [{ source: `node/${name}`, text }, ...told(tightest.slice(0, 1))],
      culprits: [],
      details: { node: name },
      fixes: [],
    };
  }
  const crossed = watched.filter(isCrossed);
  if (
    condition?.status === 'True' &&
    crossed.length === 0 &&
    watched.length > 0 &&
    watched.every(({ available }) => available !== undefined)
  ) {
    const period = parseDuration(kubeletOf(view, name).value?.evictionPressureTransitionPeriod ?? '5m') ?? 0;
    const lastCrossed = nodeEvents.findLast(({ reason }) => reason === 'EvictionThresholdMet');
    const left = period - (view.age(lastCrossed && lastSeen(lastCrossed)) ?? period);
    const estimate =
      left > 0 ? `; going by the last EvictionThresholdMet event, about ${formatDuration(left)} of that is left` : '';
    const text = `There is room again. The kubelet keeps ${pressure} until ${formatDuration(period)} have passed with no threshold crossed (evictionPressureTransitionPeriod)${estimate}.`;
    return {
      state: 'holding',
      evidence: [...told(tightest.slice(0, 1)), { source: `node/${name}`, text }],
      culprits: [],
      details: { node: name, clearsWithinSeconds: period / SECOND },
      fixes: [
        {
          summary: `Wait: it clears by itself within ${formatDuration(period)}`,
          access: 'cluster',
          disruptive: false,
          steps: [waitForRecovery(cli, name, pressure)],
        },
      ],
    };
  }

  const [signal] = crossed.length > 0 ? crossed : tightest;
  const usage = signal && usageOf(view, name, signal);
  const failedGc =
    pressure === 'DiskPressure'
      ? nodeEvents.findLast(({ reason }) => /^(ImageGCFailed|FreeDiskSpaceFailed)$/.test(reason))
      : undefined;
  const since = condition && {
    source: `node/${name}`,
    text: `${name} has had ${pressure}${age === undefined ? '' : ` for ${formatDuration(age)}`}.`,
    secondary: signal !== undefined,
  };
  const { threshold, available, capacity } = signal ?? {};
  return {
    state: condition ? 'pressed' : 'unknown',
    evidence: [
      ...(since ? [since] : []),
      ...told(crossed.length > 0 ? crossed : tightest.filter((one) => one === signal || one.available === undefined)),
      ...(usage?.evidence ?? []),
      ...(failedGc
        ? [{ source: `node/${name}`, text: 'Removing unused images did not free enough:' }, quoteEvent(failedGc)]
        : []),
    ],
    culprits: usage?.culprits ?? [],
    details: {
      node: name,
      ...(crossed.length > 0 && { signal: signal?.name, threshold, available, capacity }),
      unaccounted: usage?.unaccounted,
    },
    fixes: [...stopCulprit(view, cli, usage?.culprits[0], pressure, namespace), onTheNode(name, pressure, signal)],
  };
}

function stopCulprit(
  view: View,
  cli: CommandLine,
  culprit: Ref | undefined,
  pressure: Pressure,
  namespace: string | undefined,
): Fix[] {
  const pod = culprit && view.optional.get('Pod', culprit.name, culprit.namespace).value;
  // Deleting a static pod removes only its mirror.
  if (!pod || controllerOf(pod)?.kind === 'Node') return [];
  // A replacement starts with empty volumes, so the one pod is enough.
  const stop = [{ description: 'Delete the pod', command: cli.on('delete', pod) }];
  const losses = [
    ...(pressure === 'DiskPressure' ? ['its emptyDir data is lost'] : []),
    ...(controllerOf(pod) ? [] : ['nothing recreates it']),
  ];
  const summary = `Free the ${SHORT_OF[pressure]} that ${qualifiedName(culprit)} uses${losses.length > 0 ? `. ${capitalised(listed(losses))}` : ''}`;
  return [
    { summary, access: culprit.namespace === namespace ? 'namespace' : 'cluster', disruptive: true, steps: stop },
  ];
}

function onTheNode(node: string, pressure: Pressure, signal: Signal | undefined): Fix {
  const fix = (summary: string, ...steps: [string, string][]): Fix => ({
    summary,
    access: 'node',
    disruptive: false,
    steps: steps.map(([description, command]) => ({ description, command, node })),
  });
  if (pressure === 'MemoryPressure')
    return fix('Find what uses the memory, and stop it', [
      'List the largest processes',
      'ps -eo rss,pid,comm --sort=-rss | head',
    ]);
  if (pressure === 'PIDPressure')
    return fix('Find what uses the process IDs, and stop it', [
      'List the processes with most threads',
      'ps -eo nlwp,pid,comm --sort=-nlwp | head',
    ]);
  const unit = signal && !countsBytes(signal) ? '--inodes' : '-h';
  return fix(
    'Free space on the node, or enlarge its disk. Removing or tolerating the taint does not help',
    ['Remove the images that no container uses', 'crictl rmi --prune'],
    ['Find what else is large', `du -x ${unit} -d 3 /var | sort -h | tail`],
  );
}
