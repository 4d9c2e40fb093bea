import type { Pressure } from '../../facts/signals';
import { firstSeen } from '../../kube/events';
import { controllerOf } from '../../kube/owners';
import { parseQuantity, toUnits } from '../../kube/quantity';
import { isBestEffort } from '../../kube/requests';
import { tolerates } from '../../kube/selectors';
import { wasEvictedWhileRunning } from '../../kube/stages';
import { conditionOf, isConditionTrue } from '../../kube/status';
import { SECOND, parseTime } from '../../kube/time';
import type { Fix } from '../../model/report';
import {
  editableSpec,
  formatDuration,
  quote,
  secondary,
  type Detection,
  type Evidence,
  type Pod,
  type PodContext,
} from '../authoring';
import { legacyReplacePod } from '../legacy/change-pod';
import { legacyKeepOff } from '../legacy/elsewhere';
import { SHORT_OF, factsOf, storyOf, waitForRecovery, type Story } from './pressure-story';

const NAMED_IN: Record<Pressure, RegExp> = {
  DiskPressure: /DiskPressure|low on resource: (ephemeral-storage|inodes|nodefs|imagefs)|low on compute resources/,
  MemoryPressure: /MemoryPressure|low on resource: memory/,
  PIDPressure: /PIDPressure|low on resource: pids/,
};
const TAINTS: Record<Pressure, string> = {
  DiskPressure: 'node.kubernetes.io/disk-pressure',
  MemoryPressure: 'node.kubernetes.io/memory-pressure',
  PIDPressure: 'node.kubernetes.io/pid-pressure',
};
/** Thresholds are polled every ten seconds, and the status update and the taint follow. */
const TAINT_LAG = 30 * SECOND;

const toleratesPressure = ({ spec }: Pod, pressure: Pressure): boolean =>
  spec.tolerations?.some((toleration) => tolerates(toleration, { key: TAINTS[pressure], effect: 'NoSchedule' })) ??
  false;

/** Mirrors the eviction manager's Admit. */
function isAdmittedUnder(pod: Pod, pressure: Pressure): boolean {
  const isCritical =
    (pod.spec.priority ?? 0) >= 2e9 ||
    /^system-/.test(pod.spec.priorityClassName ?? '') ||
    controllerOf(pod)?.kind === 'Node';
  return isCritical || (pressure === 'MemoryPressure' && (!isBestEffort(pod) || toleratesPressure(pod, pressure)));
}

/** The scheduler keeps pods off a tainted node, so this one got past it in some way. */
function howItGotThere(ctx: PodContext, node: string, pressure: Pressure): Evidence[] {
  const { view, pod, events, owners } = ctx;
  const because = (text: string): Evidence[] => [{ source: `pod/${pod.metadata.name}`, text }];
  if (toleratesPressure(pod, pressure))
    return because(`It tolerates ${TAINTS[pressure]}. That gets it past the scheduler, but not past the kubelet.`);
  const scheduled = events.find(({ reason }) => reason === 'Scheduled');
  const isPinned =
    owners.length > 0
      ? editableSpec(ctx).nodeName !== undefined
      : !scheduled && events.length > 0 && !conditionOf(pod, 'PodScheduled');
  if (isPinned) return because('Its spec.nodeName bypassed the scheduler, which would have kept it off that node.');
  const object = view.optional.get('Node', node).value;
  const taint = object?.spec.taints?.find(({ key }) => key === TAINTS[pressure]);
  const onset =
    object && isConditionTrue(object, pressure)
      ? parseTime(taint?.timeAdded ?? conditionOf(object, pressure)?.lastTransitionTime)
      : undefined;
  const placed = scheduled
    ? firstSeen(scheduled)
    : parseTime(conditionOf(pod, 'PodScheduled')?.lastTransitionTime ?? pod.metadata.creationTimestamp);
  if (
    onset === undefined ||
    placed === undefined ||
    Math.abs(onset - placed) > TAINT_LAG ||
    (!scheduled && placed > onset + SECOND)
  )
    return [];
  const margin = onset - placed >= SECOND ? `${formatDuration(onset - placed)} ` : 'just ';
  return because(
    `It was scheduled ${margin}before the taint appeared: the kubelet notices pressure before the scheduler does.`,
  );
}

/** An eviction message names every container above its request, even one that uses 40Ki. */
function ownUse(message: string, pod: Pod): Evidence[] {
  const uses = [...message.matchAll(/Container (\S+) was using ([^\s,]+)/g)].map(([, name = '', use = '']) => ({
    name,
    use,
    bytes: toUnits(parseQuantity(use) ?? 0n),
  }));
  const [largest] = uses.sort((a, b) => b.bytes - a.bytes);
  if (!largest || largest.bytes > 100 * 2 ** 20) return [];
  const text = `The message names container ${largest.name}, but its ${largest.use} cannot be the cause; it leaves out emptyDir volumes and other pods.`;
  return [{ source: `pod/${pod.metadata.name}`, text }];
}

/** A refused or evicted pod has failed for good, so ending the pressure is not enough. */
function afterRefusal(ctx: PodContext, story: Story, node: string, pressure: Pressure): Fix[] {
  const { cli, pod } = ctx;
  const isOwned = controllerOf(pod) !== undefined;
  const again = isOwned
    ? [{ description: 'Remove the failed pod; its controller makes the replacement', command: cli.on('delete', pod) }]
    : legacyReplacePod(ctx);
  const retry: Fix = {
    summary: isOwned
      ? 'Remove the failed pod, which is only a record'
      : 'Create the pod again; a failed pod is never retried',
    access: 'namespace',
    disruptive: false,
    steps: again,
  };
  if (story.state === 'over') return [retry];
  const wait = waitForRecovery(cli, node, pressure);
  const completed = story.fixes.map((fix): Fix => ({
    ...fix,
    access: fix.access === 'namespace' ? 'cluster' : fix.access,
    steps: isOwned
      ? fix.steps
      : [
          ...fix.steps.filter(({ command }) => command !== wait.command),
          ...(fix.access === 'node'
            ? [{ description: 'When the condition has cleared, create the pod again' }]
            : [wait, ...again]),
        ],
  }));
  return [...(isOwned ? [] : legacyKeepOff(ctx, node)), ...completed];
}

export function wasRefusedFor(ctx: PodContext, pressure: Pressure): Detection | undefined {
  const { view, cli, pod, events } = ctx;
  const message = pod.status.message ?? events.findLast(({ reason }) => reason === 'Evicted')?.message ?? '';
  const node = pod.spec.nodeName ?? 'its node';
  if (pod.status.reason !== 'Evicted' || !NAMED_IN[pressure].test(message)) return undefined;
  // Kubelets before 1.5 do not name the resource, but turn only BestEffort pods away for memory.
  const isVague = message.includes('compute resources');
  const story = storyOf(view, cli, node, pressure, pod.metadata.namespace);
  const short =
    isVague && story.state !== 'pressed'
      ? 'disk space, or else of memory: this kubelet does not say which'
      : `${SHORT_OF[pressure]} (${pressure})`;
  const wasRunning = wasEvictedWhileRunning(pod);
  const said = quote('pod status', message);
  return {
    ...factsOf(story, pressure, node),
    summary: `${node} ${wasRunning ? 'evicted it while it ran' : 'turned it away'}, being short of ${short}.`,
    stage: ctx.stage,
    confidence: isVague ? 'likely' : 'confirmed',
    evidence: [
      story.state === 'pressed' && story.evidence.length > 1 && !wasRunning ? secondary(said) : said,
      ...(wasRunning ? ownUse(message, pod) : howItGotThere(ctx, node, pressure)),
      ...story.evidence,
    ],
    fixes: afterRefusal(ctx, story, node, pressure),
  };
}

/** A pod with a node that its kubelet has yet to admit. */
export function willBeRefused(ctx: PodContext, node: string, pressure: Pressure): Detection | undefined {
  const { view, cli, pod, stage } = ctx;
  if (stage !== 'creation' && (stage !== 'admission' || pod.partial)) return undefined;
  const object = view.optional.get('Node', node).value;
  if (!object || !isConditionTrue(object, pressure) || isAdmittedUnder(pod, pressure)) return undefined;
  const story = storyOf(view, cli, node, pressure, pod.metadata.namespace);
  const summary = `${node} will turn it away, being short of ${SHORT_OF[pressure]} (${pressure}).`;
  return {
    ...factsOf(story, pressure, node),
    summary,
    stage: 'admission',
    rank: 1,
    evidence: story.evidence,
    fixes: story.fixes,
  };
}
