import { matchError } from '../../facts/errors';
import { kubeletErrorOf, type KubeletError } from '../../facts/kubelet-error';
import {
  allContainers,
  controllerOf,
  formatBytes,
  formatQuantity,
  formatTaint,
  fromUnits,
  isBytes,
  parseResources,
  toUnits,
} from '../../kube';
import { kubeletOf } from '../../kubelet/effective';
import { KUBELET_REJECTIONS, LABELS_DIFFER } from '../../messages/kubelet-admission';
import { kubeletObstacle } from '../../scheduler/kubelet-predicates';
import type { Obstacle } from '../../scheduler/obstacle';
import { isSamePod } from '../../scheduler/replay';
import {
  defineCause,
  editableSpec,
  editContainers,
  editTemplate,
  fix,
  nodeNoun,
  nodeRefs,
  observed,
  quote,
  replacePod,
} from '../authoring';
import type { Detection, FixPlan, PodContext } from '../authoring';

type Shortage = Pick<Obstacle<'resources'>, 'resource' | 'requested' | 'used' | 'allocatable'>;

const UNPIN = editTemplate('Remove spec.nodeName, so that the scheduler finds a node that fits', {
  spec: { nodeName: null },
});
const START_AGAIN = fix('namespace', 'Start a new pod, since a failed one is never tried again', replacePod);

function describeShortage({ resource, requested, used, allocatable }: Shortage): string {
  const exact = (amount: bigint): string => formatQuantity(amount, resource);
  if (resource === 'pods') return `the node already has ${exact(used)} of its ${exact(allocatable)} pods`;
  const rounded = (amount: bigint): string => (isBytes(resource) ? formatBytes(toUnits(amount)) : exact(amount));
  const free = allocatable > used ? allocatable - used : 0n;
  return `it requests ${exact(requested)} of ${resource}, and ${rounded(free)} of the node's ${rounded(allocatable)} is free`;
}

/** It has a patch only where one container makes the whole request. A device's request must equal its limit. */
function lowerRequest(ctx: PodContext, { resource, requested, used, allocatable }: Shortage): FixPlan[] {
  if (resource === 'pods' || allocatable <= used) return [];
  const free = formatQuantity(allocatable - used, resource);
  const summary = `Lower the ${resource} request to ${free} or less`;
  const [only, ...others] = allContainers(ctx.pod.spec)
    .map(({ name, resources }) => ({ name, request: parseResources(resources?.requests).get(resource) }))
    .filter(({ request }) => request);
  if (only?.request !== requested || others.length > 0) return [fix('namespace', summary)];
  const requests = { [resource]: free };
  const resources = /\/|hugepages/.test(resource) ? { requests, limits: requests } : { requests };
  return [editContainers(ctx, summary, [{ name: only.name, resources }])];
}

/** CPU is in millicores and all else in whole units. What the message calls capacity is what is allocatable. */
function shortageIn({ resource, requested, used, capacity }: Partial<Record<string, string>>): Shortage | undefined {
  if (!resource) return undefined;
  const parse = (amount = '0'): bigint => (resource === 'cpu' ? BigInt(amount) : fromUnits(Number(amount)));
  return { resource, requested: parse(requested), used: parse(used), allocatable: parse(capacity) };
}

const RACE = 'the node changed after the scheduler chose it, as when a kubelet restarts or pods arrive together';
const PLACED_BY = {
  author: 'Its spec.nodeName bypasses the scheduler, which would have waited for a node that fits.',
  scheduler: `The scheduler checks this too, so ${RACE}.`,
  unknown: `Either spec.nodeName was set by hand, which bypasses the scheduler, or ${RACE}.`,
};

/** A rejected pod loses its conditions, so for a bare pod only events show who chose the node. */
function placedBy(ctx: PodContext): keyof typeof PLACED_BY {
  const { pod, controller, events } = ctx;
  if (controller && !controller.partial) return editableSpec(ctx).nodeName === undefined ? 'scheduler' : 'author';
  const wasScheduled = controllerOf(pod)?.kind === 'Node' || events.some(({ reason }) => reason === 'Scheduled');
  return !controller && wasScheduled ? 'scheduler' : 'unknown';
}

function explainRejection(ctx: PodContext, error: KubeletError): Detection | undefined {
  const { reason, message } = error;
  const { row, groups } = matchError(ctx, KUBELET_REJECTIONS, error);
  if (row && row.code !== 'node/rejected') return undefined;
  const { meaning = reason, ending, isPredicate, setting, advice = [] } = row ?? {};
  const node = nodeNoun(ctx);
  const shortage = shortageIn(groups);
  const value = setting && ctx.node && kubeletOf(ctx.view, node).value?.[setting];
  const mayBePinned = placedBy(ctx) !== 'scheduler';
  const lower = shortage && mayBePinned ? lowerRequest(ctx, shortage) : [];
  const unpin = isPredicate && mayBePinned && ctx.node ? [UNPIN] : [];
  return {
    summary: ending
      ? `It ${ending} on ${node}.`
      : `The kubelet on ${node} refused it: ${shortage ? describeShortage(shortage) : meaning}.`,
    explains: error,
    details: { reason, resource: shortage?.resource },
    culprits: nodeRefs(ctx),
    evidence: [
      quote(reason, message || reason),
      ...(isPredicate ? [observed('spec', PLACED_BY[placedBy(ctx)])] : []),
      ...(value ? [observed('kubelet', `The kubelet has ${setting}: ${value}.`)] : []),
    ],
    fixes: [
      ...(shortage && shortage.requested > shortage.allocatable ? [...lower, ...unpin] : [...unpin, ...lower]),
      ...advice.map(([access, summary]) => fix(access, summary)),
      ...(unpin.length > 0 ? [] : [START_AGAIN]),
    ],
  };
}

function describeObstacle(obstacle: Obstacle): string {
  if (obstacle.kind === 'resources') return describeShortage(obstacle);
  if (obstacle.kind === 'host-port') return `another pod there has the host port ${obstacle.port.port}`;
  return obstacle.kind === 'taint' ? `it does not tolerate the taint ${formatTaint(obstacle.taint)}` : LABELS_DIFFER;
}

/** What the kubelet will say to a pod that bypasses the scheduler. */
function predictRejection(ctx: PodContext): Detection | undefined {
  const { view, pod, node: name, exists, rollout } = ctx;
  const node = name && !exists && !pod.partial ? view.get('Node', name).value : undefined;
  if (!name || !node || node.partial) return undefined;
  const leaving = [pod, ...(rollout?.replaces ?? [])];
  const staying = view.podsOn(name).items.filter((other) => !leaving.some((old) => isSamePod(old, other)));
  const obstacle = kubeletObstacle(view, pod, node, staying);
  if (!obstacle) return undefined;
  return {
    summary: `The kubelet on ${name} will refuse it: ${describeObstacle(obstacle)}.`,
    culprits: nodeRefs(ctx),
    evidence: [
      observed('spec', 'spec.nodeName bypasses the scheduler, so the pod fails where it would otherwise wait.'),
    ],
    fixes: [...(obstacle.kind === 'resources' ? lowerRequest(ctx, obstacle) : []), UNPIN],
  };
}

export default defineCause({
  code: 'node/rejected',
  title: "The node's kubelet refused the pod.",
  explain:
    "A kubelet repeats some of the scheduler's checks, and adds its own for devices, NUMA topology and AppArmor. A " +
    'pod that fails them is Failed for good, with a reason such as OutOfcpu, NodeAffinity or ' +
    'UnexpectedAdmissionError. That happens where spec.nodeName bypasses the scheduler, and after a reboot, when ' +
    'pods are admitted again before labels and device plugins are back.',
  details: { reason: "The pod's status.reason.", resource: 'The resource that the node lacked.' },
  stage: 'admission',
  detect(ctx) {
    const error = kubeletErrorOf(ctx);
    if (!error) return predictRejection(ctx);
    // These two come from the eviction manager and the node controller, not from the kubelet's checks.
    return ['Evicted', 'NodeLost'].includes(error.reason) ? undefined : explainRejection(ctx, error);
  },
});
