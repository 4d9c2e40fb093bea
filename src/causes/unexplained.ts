import { queueEvidence } from '../evidence/pull-queue';
import { observed, quote, quoteError } from '../evidence/quote';
import { describeSignal } from '../evidence/signals';
import { allocationsOf } from '../facts/allocations';
import { anyCurrentError } from '../facts/any-error';
import type { PodContext } from '../facts/context';
import type { ReportedError } from '../facts/errors';
import { queueOn } from '../facts/pull-queue';
import { signalsOf } from '../facts/signals';
import { fix, resync, runOnNode } from '../fixes/actions';
import { formatQuantity } from '../kube';
import type { FixPlan } from '../model/action';
import { refTo, typedName } from '../model/refs';
import type { Evidence, Stage } from '../model/report';
import { listed } from '../text/prose';
import { defineCause, type Detection } from './cause';

function nodeEvidence({ view, pod }: PodContext, name: string): Evidence[] {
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

function whereToLook(ctx: PodContext): FixPlan[] {
  const { pod, owner, exists, namespace, node } = ctx;
  const ref = refTo(exists ? pod : (owner ?? pod));
  const search = 'journalctl -u kubelet --no-pager | grep -F {} | tail -n 20';
  return [
    ...(exists ? [] : [fix('namespace', 'Make its controller try again now, which also renews its events', resync)]),
    fix('namespace', 'Read the whole timeline', {
      do: 'ask',
      description: 'List the events',
      command: 'pod-events',
      about: typedName(ref),
      namespace,
    }),
    ...(exists && node
      ? [
          fix(
            'node',
            "Search the kubelet's log",
            runOnNode('Read what the kubelet logged about the pod', node, search, ref.name.replace(/[^\w.-]/g, '.')),
          ),
        ]
      : []),
  ];
}

function ownerEvidence({ owners }: PodContext): Evidence[] {
  const paused = owners.find(({ spec }) => spec.paused);
  if (paused) return [observed(typedName(refTo(paused)), `The ${paused.kind} is paused.`)];
  return owners.flatMap((owner) =>
    (owner.status.conditions ?? [])
      .filter(({ type, status }) => type === 'Progressing' && status !== 'True')
      .map(({ message = '' }) => quote(typedName(refTo(owner)), message)),
  );
}

/** The ranking asks for this where no other finding accounts for the pod. */
export function explainNothing(ctx: PodContext): Detection {
  const { exists, node, stage = 'containers' } = ctx;
  const error = anyCurrentError(ctx);
  const checked = exists
    ? 'sysctls, annotations, volumes and references'
    : 'quotas, limit ranges, Pod Security and references';
  return {
    summary: `${SILENCE[stage]}, ${error ? 'and what Kubernetes says matches no known cause' : 'and nothing says why'}.`,
    stage,
    confidence: 'likely',
    evidence: [
      ...(error ? [quoteError(error)] : []),
      ...(!exists ? ownerEvidence(ctx) : node ? nodeEvidence(ctx, node) : []),
      observed('why-pending', `Nothing is wrong in what could be read of its ${checked}.`),
    ],
    fixes: whereToLook(ctx),
  };
}

/** The ranking asks for this where other findings hold the pod, and none of them is what the API server answered. */
export const explainCreateError = (ctx: PodContext, error: ReportedError): Detection => ({
  summary: 'The API server also rejected the pod with an error that matches no known cause.',
  stage: 'creation',
  confidence: 'likely',
  evidence: [quoteError(error)],
  fixes: whereToLook(ctx),
});

export default defineCause({
  code: 'unexplained',
  title: 'It is stuck, and no known cause matches.',
  explain:
    "The finding quotes the most useful thing that Kubernetes said, if it said anything. For a pod with a node it adds the node's " +
    'conditions, disk, overcommitment and pulls in flight, and it names where to look next. Read the gaps too: the ' +
    'cause may be in something that could not be read. A `--save` file of such a case makes a good bug report.',
});
