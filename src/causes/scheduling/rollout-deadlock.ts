import type { Fix } from '../../model/report';
import { ofKind } from '../../scheduler/obstacle';
import { defineCause, listed, plural, refTo } from '../authoring';
import { MAX_CULPRITS, remark, sharedEvidence } from '../filter-failure';
import { assess, type SchedulingDiagnosis } from './assessment';
import { podNames } from './describe';
import { portsAt } from './other-pods';
import { openedWithout } from './rivals';
import type { Deadlock } from './rollout';
import { obstaclesAt } from './walls';

/** The controller chooses which old pod goes, so several are tried. */
const MAX_TRIED = 8;

function contested(assessment: SchedulingDiagnosis, { wall }: Deadlock): string {
  if (wall.name === 'scheduling/host-port') return `host port ${listed(portsAt(assessment, wall), 3)}`;
  if (wall.name === 'volume/in-use') return 'the volume';
  if (wall.name === 'scheduling/pod-anti-affinity') return 'the place that anti-affinity allows it';
  const resources = new Set(
    ofKind(obstaclesAt(wall), 'resources').map(({ resource }) => (resource === 'pods' ? 'pod slot' : resource)),
  );
  return resources.size > 0 ? `the ${listed([...resources])}` : 'the place';
}

function unblock(assessment: SchedulingDiagnosis, { update, likely }: Deadlock): Fix {
  const { workload, old, replicas, maxUnavailable } = update;
  const isOneEnough = likely || old.slice(0, MAX_TRIED).every((pod) => openedWithout(assessment, [pod]).length > 0);
  const available = workload.status.availableReplicas ?? replicas;
  const value = isOneEnough
    ? Math.min(replicas, Math.max(maxUnavailable, replicas - Math.max(available, old.length)) + 1)
    : '100%';
  const { kind } = workload;
  const spec =
    kind === 'DaemonSet'
      ? { updateStrategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } } }
      : { strategy: { [kind === 'Deployment' ? 'rollingUpdate' : 'rollingParams']: { maxUnavailable: value } } };
  const patch = JSON.stringify({ spec });
  const { cli, predicted } = assessment.ctx;
  const steps = [
    predicted
      ? { description: `In the manifest, merge this into the ${kind}: ${patch}` }
      : { description: 'Change the strategy', command: cli.on('patch', workload, '-p', patch) },
    ...(kind === 'DeploymentConfig' && !predicted
      ? [{ description: 'Cancel this rollout and start another, since a running one keeps its strategy' }]
      : []),
  ];
  const summary = `Let ${isOneEnough || kind === 'DaemonSet' ? 'an old pod' : 'all old pods'} go first, with maxUnavailable: ${kind === 'DaemonSet' ? 1 : value}`;
  return { summary, access: 'namespace', disruptive: true, steps };
}

export const rolloutDeadlock = defineCause({
  code: 'scheduling/rollout-deadlock',
  title: 'The new pod waits for an old pod of its own workload, which waits for it.',
  explain:
    'A rolling update removes an old pod only as far as `maxUnavailable` allows, and the default 25% rounds down to none for up to three replicas. If the old pod holds the host port, the exclusive claim, the room or the anti-affinity slot that the new one needs, neither ever moves. Deleting the old pod does not reliably help, since its ReplicaSet replaces it.\n\nAn old pod that is already terminating is no deadlock, and neither is a rollout whose controller can still proceed.',
  details: {
    maxUnavailable: 'How many pods the strategy lets be unavailable.',
    wall: 'The code of what the old pods hold.',
  },
  stage: 'scheduling',
  detect(subject) {
    const assessment = assess(subject);
    if (!assessment?.deadlock) return undefined;
    const { deadlock } = assessment;
    const { pods, wall, likely, update } = deadlock;
    const { setting, maxUnavailable, replicas, workload } = update;
    const budget = setting.endsWith('%')
      ? `${setting} of ${plural(replicas, 'replica')}, which is ${maxUnavailable}`
      : setting;
    const holders = pods.length > 1 ? `old pods ${podNames(pods)} hold` : `old pod ${podNames(pods)} holds`;
    return {
      summary: `Its rollout is deadlocked: the ${holders} ${contested(assessment, deadlock)}, and may not go until a new one is ready.`,
      confidence: likely ? 'likely' : 'confirmed',
      details: { maxUnavailable, wall: wall.name },
      culprits: pods.slice(0, MAX_CULPRITS).map(refTo),
      evidence: [
        remark(
          `The ${workload.kind}'s maxUnavailable is ${budget}.`,
          `${workload.kind.toLowerCase()}/${workload.metadata.name}`,
        ),
        ...sharedEvidence(assessment),
      ],
      fixes: [unblock(assessment, deadlock)],
    };
  },
});
