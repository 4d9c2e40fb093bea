import { quote, quoteCreateError, quoteEvent } from '../evidence/quote';
import type { PodContext } from '../facts/context';
import { queueEvidence, queueOn } from '../facts/pull-queue';
import { describeSignal, signalsOf } from '../facts/signals';
import { lastSeen } from '../kube/events';
import type { Event } from '../kube/objects/event';
import { formatQuantity } from '../kube/quantity';
import { isPlainWait, mayBeAt, stageOfEvent } from '../kube/stages';
import { allStatuses, conditionOf } from '../kube/status';
import { SECOND } from '../kube/time';
import { refTo, typedName } from '../model/refs';
import type { Evidence, Finding, Fix, Stage } from '../model/report';
import { listed } from '../text/prose';
import { toFinding, type Explanation } from './cause';
import { triggerResync } from './change-pod';
import { allocationsOf, overcommitment, overcommitted } from './node/overcommitted';

export const unexplained: Explanation = {
  code: 'unexplained',
  title: 'It is stuck, and no known cause matches.',
  explain:
    "The finding quotes the most useful thing that Kubernetes said, if it said anything. For a pod with a node it adds the node's " +
    'conditions, disk, overcommitment and pulls in flight, and it names where to look next. Read the gaps too: the ' +
    'cause may be in something that could not be read. A `--save` file of such a case makes a good bug report.',
};

/** Warnings that a pod which starts normally can have. */
const HARMLESS =
  /^(DNSConfigForming|DNSSearchForming|MissingClusterDNS|Unhealthy|FailedToRetrieveImagePullSecret|Sysctl\w*Warning)$/;
const TRANSIENT = /failed to sync (configmap|secret) cache|not registered$/;

/** The pod's newest warning about the stage that it is at. */
function currentWarning(ctx: PodContext): Event | undefined {
  const { events, since = 0, exists } = ctx;
  const isCurrent = (event: Event): boolean => {
    const stage = event.reason === 'FailedScheduling' ? 'scheduling' : stageOfEvent(event);
    return stage ? mayBeAt(ctx, stage) : (lastSeen(event) ?? Infinity) >= since - SECOND;
  };
  const warnings = events.filter(
    (event) =>
      event.type === 'Warning' &&
      !HARMLESS.test(event.reason) &&
      isCurrent(event) &&
      (exists || event.reason !== 'FailedCreate'),
  );
  return (
    warnings.findLast(({ message }) => !/^(Error syncing pod\.?|Error: \w+)$/.test(message.trim())) ?? warnings.at(-1)
  );
}

/** The most useful error that Kubernetes has reported, if any. With one, a pod is stuck at any age. */
export function reportedError(ctx: PodContext): Evidence | undefined {
  const { pod, createError, stage, overdue } = ctx;
  if (createError) return quoteCreateError(createError);
  const { phase, reason = 'Failed', message = '' } = pod.status;
  if (phase === 'Failed') return quote('pod status', `${reason} ${message}`);
  const scheduled = conditionOf(pod, 'PodScheduled');
  // A pod whose gates were lifted keeps this reason until the scheduler's first try.
  if (stage === 'scheduling' && scheduled?.status === 'False' && scheduled.reason !== 'SchedulingGated')
    return quote('condition PodScheduled', scheduled.message ?? scheduled.reason ?? 'False');
  const warning = currentWarning(ctx);
  const error = allStatuses(pod).find(({ state }) => !isPlainWait(state?.waiting?.reason));
  const { reason: why = '', message: how } = error?.state?.waiting ?? {};
  if (error && (how ?? !warning)) return quote(`container ${error.name}`, how ? `${why}: ${how}` : why);
  return warning && (overdue || !TRANSIENT.test(warning.message)) ? quoteEvent(warning) : undefined;
}

function nodeFacts({ view, pod }: PodContext, name: string): Evidence[] {
  const node = view.get('Node', name).value;
  const source = `node/${name}`;
  const facts: Evidence[] = [];
  if (node) {
    const conditions = (node.status.conditions ?? []).filter(
      ({ type, status }) => type === 'Ready' || status !== 'False',
    );
    const states = conditions.map(({ type, status }) => (status === 'True' ? type : `${type}=${status}`));
    facts.push({
      source,
      text: `${name} reports ${listed(states) || 'no conditions'}${states.length === 1 ? ', and no pressure' : ''}.`,
    });
    const requests = allocationsOf(view, node).flatMap(({ resource, requested, allocatable }) =>
      requested ? `${formatQuantity(requested, resource)} of ${formatQuantity(allocatable, resource)} ${resource}` : [],
    );
    if (requests.length > 0) facts.push({ source, text: `Requested there: ${listed(requests)}.` });
  }
  const disk = signalsOf(view, name).find((signal) => signal.name === 'nodefs.available');
  if (disk) facts.push({ source, text: describeSignal(disk) });
  const queue = queueOn(view, name, pod.metadata.namespace, false);
  if (queue.pulls.length > 0) facts.push(queueEvidence(view, queue, pod));
  else if (queue.complete) facts.push({ source, text: 'No image pull is seen in flight there.' });
  return facts;
}

const SILENCE: Record<Stage, string> = {
  creation: 'Its controller has not created the pod',
  scheduling: 'It has not been scheduled',
  admission: "Its node's kubelet has not taken it up",
  volumes: 'The kubelet has not got it to its containers',
  sandbox: 'Its sandbox has not been created',
  image: 'Its images are not ready',
  containers: 'Its containers have not started',
};

function whereToLook(ctx: PodContext): Fix[] {
  const { cli, pod, owners, exists } = ctx;
  const ref = refTo(exists ? pod : (owners.at(-1) ?? pod));
  const fix = (summary: string, access: Fix['access'], steps: Fix['steps']): Fix[] =>
    steps.length > 0 ? [{ summary, access, disruptive: false, steps }] : [];
  const timeline = cli.plugin('pod-events', typedName(ref), '-n', ref.namespace ?? 'default');
  const node = exists ? pod.spec.nodeName : undefined;
  const journal = `journalctl -u kubelet --no-pager | grep -F ${ref.name.replace(/[^\w.-]/g, '.')} | tail -n 20`;
  return [
    ...(exists
      ? []
      : fix('Make its controller try again now, which also renews its events', 'namespace', triggerResync(ctx))),
    ...fix('Read the whole timeline', 'namespace', [{ description: 'List the events', command: timeline }]),
    ...(node
      ? fix("Search the kubelet's log", 'node', [
          { description: 'Read what the kubelet logged about the pod', command: journal, node },
        ])
      : []),
  ];
}

/** The `unexplained` finding, then what else is worth knowing about the node. */
export function explainNothing(ctx: PodContext): [Finding, ...Finding[]] {
  const { view, pod, exists, owners, stage = 'containers' } = ctx;
  const error = reportedError(ctx);
  const name = exists ? pod.spec.nodeName : undefined;
  const paused = owners.find(({ spec }) => spec.paused && !exists);
  const complaints = (exists ? [] : owners).flatMap((owner) =>
    (owner.status.conditions ?? [])
      .filter(({ type, status }) => type === 'Progressing' && status !== 'True')
      .map(({ message = '' }) => quote(typedName(refTo(owner)), message)),
  );
  const checked = exists
    ? 'sysctls, annotations, volumes and references'
    : 'quotas, limit ranges, Pod Security and references';
  const finding = toFinding(unexplained.code, {
    summary: `${SILENCE[stage]}, ${error ? 'and what Kubernetes says matches no known cause' : 'and nothing says why'}.`,
    stage,
    confidence: 'likely',
    evidence: [
      ...(error ? [error] : []),
      ...(paused ? [{ source: typedName(refTo(paused)), text: `The ${paused.kind} is paused.` }] : complaints),
      ...(name ? nodeFacts(ctx, name) : []),
      { source: 'why-pending', text: `Nothing is wrong in what could be read of its ${checked}.` },
    ],
    fixes: whereToLook(ctx),
  });
  const node = name === undefined ? undefined : view.get('Node', name).value;
  const crowding = node && overcommitment(view, node);
  return [finding, ...(crowding ? [toFinding(overcommitted.code, crowding)] : [])];
}
