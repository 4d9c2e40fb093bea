import { labelOf } from '../../kube/selectors';
import { conditionOf } from '../../kube/status';
import { MINUTE } from '../../kube/time';
import type { Fix } from '../../model/report';
import {
  defineCause,
  editableSpec,
  formatDuration,
  listed,
  nearNames,
  type Evidence,
  type PodContext,
} from '../authoring';
import { remark } from '../filter-failure';
import { legacyAdvise } from '../legacy/advice';
import { legacyChangePod } from '../legacy/change-pod';
import { assess } from './assessment';
import { lackingDeviceClaim } from './devices';
import { autoscalerSaid, schedulerSaid } from './said';
import { awaitsScheduler, isGated, usesDefaultScheduler } from './survey';

const DEFAULT = 'default-scheduler';

function gateFixes(ctx: PodContext, gates: string[]): Fix[] {
  const { pod, cli, exists } = ctx;
  const { namespace = '' } = pod.metadata;
  if (gates.some((gate) => gate.startsWith('kueue.x-k8s.io/'))) {
    const command = cli.command('describe', 'workloads.kueue.x-k8s.io', '-n', namespace);
    return [
      legacyAdvise(
        'namespace',
        'Ask Kueue why it has not admitted the workload; most often its queue has no quota left',
        {
          description: 'Read its conditions',
          command,
        },
      ),
    ];
  }
  const command = cli.on('patch', pod, '-p', JSON.stringify({ spec: { schedulingGates: null } }));
  const lift = legacyAdvise(
    'namespace',
    `Lift the ${gates.length > 1 ? 'gates' : 'gate'} by hand, if the pod need not wait`,
    { description: 'Remove the gates', command },
  );
  return [legacyAdvise('namespace', 'Check the controller that should lift it'), ...(exists ? [lift] : [])];
}

export const gated = defineCause({
  code: 'scheduling/gated',
  title: 'A scheduling gate holds the pod back.',
  explain:
    'The scheduler ignores a pod until every entry of `spec.schedulingGates` is removed. Whoever added a gate is meant to lift it: Kueue does when it admits the workload, and a gate stays for ever when its controller is down or gone.',
  details: { gates: 'The names of the gates.', queue: "Kueue's local queue, where the pod names one." },
  stage: 'scheduling',
  detect(subject) {
    const { pod, exists } = subject;
    if (!awaitsScheduler(subject) || !isGated(pod)) return undefined;
    const gates = (pod.spec.schedulingGates ?? []).map(({ name }) => name);
    const queue = labelOf(pod.metadata.labels, 'kueue.x-k8s.io/queue-name');
    const which =
      gates.length > 0 ? `the scheduling ${gates.length > 1 ? 'gates' : 'gate'} ${listed(gates)}` : 'a scheduling gate';
    return {
      summary: `It is held back by ${which}${queue ? `, in Kueue's queue ${queue}` : ''}.`,
      severity: exists ? 'blocker' : 'warning',
      details: { gates, queue },
      fault: `gate ${gates.join()}`,
      evidence: [remark('The scheduler does not look at a pod until all its gates are removed.', 'pod')],
      fixes: gateFixes(subject, gates),
    };
  },
});

/** A scheduler that runs renews its leader's lease every few seconds. */
function leaseEvidence({ view }: PodContext, scheduler: string): { evidence: Evidence; isLive: boolean } | undefined {
  const name = scheduler === DEFAULT ? 'kube-scheduler' : scheduler;
  const namespaces = ['kube-system', ...(scheduler === DEFAULT ? ['openshift-kube-scheduler'] : [])];
  const ages = namespaces.flatMap(
    (namespace) => view.age(view.optional.get('Lease', name, namespace).value?.spec.renewTime) ?? [],
  );
  if (ages.length === 0) return undefined;
  const age = Math.min(...ages);
  const isLive = age < MINUTE;
  const text = `The lease ${name} was last renewed ${formatDuration(age)} ago, so that scheduler ${isLive ? 'runs, and may be far behind' : 'is down'}.`;
  return { evidence: remark(text, `lease/${name}`), isLive };
}

function schedulerFixes(ctx: PodContext, scheduler: string): Fix[] {
  const step = {
    description: 'Look for its pods',
    command: ctx.cli.command('get', 'pods', '-A', ...(scheduler === DEFAULT ? ['-l', 'component=kube-scheduler'] : [])),
  };
  if (scheduler === DEFAULT) return [legacyAdvise('cluster', 'Check that kube-scheduler runs, and read its log', step)];
  const isWritten = editableSpec(ctx).schedulerName === scheduler;
  const change = isWritten
    ? [legacyChangePod(ctx, 'Hand it to the default scheduler', { spec: { schedulerName: DEFAULT } })]
    : [];
  return [...change, legacyAdvise('cluster', `Install or restart the scheduler ${scheduler}`)];
}

export const noScheduler = defineCause({
  code: 'scheduling/no-scheduler',
  title: 'No scheduler has looked at the pod.',
  explain:
    'A scheduler takes only the pods whose `spec.schedulerName` is its own, and leaves a `PodScheduled` condition on each within seconds. A pod with no such condition and no event names a scheduler that is not installed, is misspelt or is down. Some batch schedulers also stay silent while they wait for a whole group of pods.',
  details: { scheduler: 'The scheduler that the pod names.' },
  stage: 'scheduling',
  detect(subject) {
    const { pod, exists, overdue } = subject;
    const isSeen = conditionOf(pod, 'PodScheduled') ?? schedulerSaid(subject);
    if (!exists || pod.partial || !awaitsScheduler(subject) || isSeen || isGated(pod)) return undefined;
    const isDefault = usesDefaultScheduler(pod);
    if ((isDefault && (!overdue || pod.spec.resourceClaims?.length)) || lackingDeviceClaim(subject)) return undefined;
    const scheduler = pod.spec.schedulerName || DEFAULT;
    const lease = leaseEvidence(subject, scheduler);
    const isSlip = !isDefault && (nearNames(scheduler, [DEFAULT]).length > 0 || scheduler === 'kube-scheduler');
    return {
      summary: isDefault
        ? 'The default scheduler has not looked at it.'
        : `It names the scheduler ${scheduler}, which has not looked at it.`,
      confidence: lease && !lease.isLive ? 'confirmed' : 'likely',
      transient: true,
      details: { scheduler },
      fault: `scheduler ${scheduler}`,
      evidence: [
        remark('It has no PodScheduled condition and no event from a scheduler.', 'pod'),
        ...(lease ? [lease.evidence] : []),
        ...(isSlip ? [remark(`The built-in one is called ${DEFAULT}.`)] : []),
      ],
      fixes: schedulerFixes(subject, scheduler),
    };
  },
});

export const noNodes = defineCause({
  code: 'scheduling/no-nodes',
  title: 'The cluster has no nodes.',
  explain:
    'No kubelet has registered a Node, or all nodes were deleted, as when a node pool is scaled to zero. Very old releases say the same when no node is ready.',
  stage: 'scheduling',
  detect(subject) {
    const assessment = assess(subject);
    if (!assessment) return undefined;
    const { said, cluster, pod } = assessment;
    const isSaid = said?.reasons.some(({ kind }) => kind === 'no-nodes');
    const isEmpty = cluster.hasAllNodes
      ? cluster.nodes.length === 0 && (isSaid ?? (subject.predicted && !isGated(pod)))
      : isSaid;
    if (!isEmpty && !(isSaid && assessment.walls.length === 0 && subject.overdue)) return undefined;
    const autoscaler = autoscalerSaid(subject);
    return {
      summary: 'The scheduler has no node to put it on.',
      confidence: isEmpty ? 'confirmed' : 'likely',
      transient: autoscaler?.scalesUp,
      fault: 'no nodes',
      evidence: [
        said?.quote ?? remark('The list of nodes is empty.', 'nodes'),
        ...(autoscaler ? [autoscaler.quote] : []),
      ],
      fixes: [
        legacyAdvise('cluster', 'Add a node, or find out why the kubelets do not register', {
          description: 'List the nodes',
          command: subject.cli.command('get', 'nodes'),
        }),
      ],
    };
  },
});
