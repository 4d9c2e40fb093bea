import { conditionOf, isRunningAnything, isTerminal } from '../../kube/status';
import type { Fix } from '../../model/report';
import type { View } from '../../snapshot/view';
import type { CommandLine } from '../../text/command-line';
import {
  defineCause,
  formatDuration,
  listed,
  quote,
  refTo,
  type Detection,
  type Node,
  type PodContext,
} from '../authoring';
import { kubeletProblems } from '../shared/kubelet-faults';
import { legacyReplacePod } from '../legacy/change-pod';
import { conditionFailure } from '../../evidence/filter-failure';

const lookAtKubelet = (node: string): Fix => ({
  summary: `Find out from the kubelet's log what is wrong, if ${node} is up at all`,
  access: 'node',
  disruptive: false,
  steps: [{ description: "Read the kubelet's last words", command: 'journalctl -u kubelet -n 50 --no-pager', node }],
});

/** Undefined for a node that is ready, or that has never said. */
export function notReadyStory(view: View, cli: CommandLine, node: Node): Detection | undefined {
  const ready = conditionOf(node, 'Ready');
  const { name } = node.metadata;
  if (!ready || ready.status === 'True') return undefined;
  const age = view.age(ready.lastTransitionTime);
  const [fatal] = kubeletProblems(view.optional, name).filter(({ details }) => details?.stopsKubelet === true);
  const state = ready.status === 'Unknown' ? 'has not been heard from' : 'has not been ready';
  return {
    summary: `${name} ${state}${age === undefined ? '' : ` for ${formatDuration(age)}`}.${fatal ? ` ${fatal.summary}` : ''}`,
    fault: `NotReady ${name}`,
    details: { node: name, status: ready.status, kubelet: fatal?.code },
    culprits: [refTo(node)],
    evidence: [
      quote(`node/${name} Ready=${ready.status}`, ready.message ?? ready.reason ?? 'no reason given'),
      ...(fatal?.evidence ?? []),
    ],
    fixes: fatal?.fixes.length ? fatal.fixes : [lookAtKubelet(name)],
  };
}

function cannotBeScheduled(ctx: PodContext): Detection | undefined {
  const { view, cli } = ctx;
  const wall = conditionFailure(ctx, 'Ready');
  if (!wall) return undefined;
  const { nodes, rank, confidence, evidence } = wall;
  const node = nodes[0] === undefined ? undefined : view.get('Node', nodes[0]).value;
  const story = node && notReadyStory(view, cli, node);
  const steps = [{ description: 'See which nodes, and why', command: cli.plugin('node-conditions') }];
  return {
    fault: 'NotReady',
    fixes: [{ summary: 'Bring those nodes back', access: 'cluster', disruptive: false, steps }],
    ...story,
    summary: `It cannot be scheduled: ${story && nodes.length === 1 ? story.summary : `${listed(nodes, 3) || 'nodes that could take it'} ${nodes.length === 1 ? 'is' : 'are'} not ready.`}`,
    stage: 'scheduling',
    rank,
    confidence,
    evidence: [...(story?.evidence ?? []), ...evidence],
  };
}

function moveOn(ctx: PodContext): Fix[] {
  const { cli, pod, owners, exists } = ctx;
  if (
    !exists ||
    isRunningAnything(pod) ||
    owners[0]?.kind === 'DaemonSet' ||
    owners.at(-1)?.spec.template.spec.nodeName
  )
    return [];
  // A dead kubelet never confirms a deletion, and a StatefulSet waits for that.
  const isOwned = owners.length > 0;
  const steps = isOwned
    ? [
        {
          description: 'Delete the pod, which never ran',
          command: cli.on('delete', pod, '--force', '--grace-period=0'),
        },
      ]
    : legacyReplacePod(ctx);
  return [
    {
      summary: 'Replace the pod, so that it is scheduled to a node that works',
      access: 'namespace',
      disruptive: false,
      steps,
    },
  ];
}

export const notReady = defineCause({
  code: 'node/not-ready',
  stage: 'containers',
  title: 'The node is not ready, is silent, or is gone.',
  explain:
    'A kubelet reports Ready=False when its runtime or network is down, and a node turns Unknown once its kubelet ' +
    'has been silent for under a minute. The node is then tainted, and pods that were already bound to it wait. ' +
    "Where the kubelet's journal can be read and shows a setting that stopped it, the finding names that setting.",
  details: {
    node: 'The node.',
    status: 'Of its Ready condition: False or Unknown.',
    kubelet: 'The code of the kubelet/ finding that explains it.',
  },
  detect(subject) {
    const { view, cli, pod, stage, exists } = subject;
    const name = pod.spec.nodeName;
    if (isTerminal(pod)) return undefined;
    if (!name) return cannotBeScheduled(subject);
    const node = view.optional.get('Node', name);
    const here = { stage: exists ? stage : 'admission', rank: -1 } as const;
    if (node.state === 'absent') {
      const change: Fix = {
        summary: `Correct or remove spec.nodeName`,
        access: 'namespace',
        disruptive: false,
        steps: [{ description: 'With no nodeName the scheduler picks a node' }],
      };
      const fixes = moveOn(subject);
      return {
        ...here,
        // Kubernetes soon deletes the pods of a deleted node, so one that a kubelet has seen points to partial input.
        ...(pod.status.startTime && { stage: subject.furthest, guess: true }),
        summary: `Its node, ${name}, does not exist.`,
        details: { node: name },
        evidence: [{ source: 'spec.nodeName', text: `No kubelet answers to ${name}.` }],
        fixes: fixes.length > 0 ? fixes : [change],
      };
    }
    // A pod on the host's network needs no network plugin, and is often the one that installs it.
    const ready = node.value && conditionOf(node.value, 'Ready');
    if (pod.spec.hostNetwork && ready?.status === 'False' && /network|\bcni\b/i.test(ready.message ?? ''))
      return undefined;
    const story = node.value && notReadyStory(view, cli, node.value);
    return (
      story && { ...story, ...here, summary: `Its node ${story.summary}`, fixes: [...moveOn(subject), ...story.fixes] }
    );
  },
});
