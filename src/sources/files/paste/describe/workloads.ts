import type { Raw } from '../../objects';
import { Field } from '../fields';
import { timestampOf } from '../times';
import { conditionsOf, controlledBy, describedSelector, labelledOf, pairsOf } from './metadata';
import type { DescribeOutput } from './output';
import { podSpecOf } from './pod';

/** The number before a word, in lines such as `2 desired | 0 updated` and `0 Running / 1 Waiting`. */
function countOf(text: string | undefined, word: string): number | undefined {
  const digits = new RegExp(String.raw`\b(\d{1,9}) +${word}`).exec(text ?? '')?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function templateOf(fields: Field): Raw {
  const template = fields.child('Pod Template') ?? fields.child('Template');
  // Text that lost its indentation has the template's sections beside the workload's own.
  const holder = template?.child('Containers') ? template : fields.child('Containers') ? fields : new Field();
  const own = holder === template ? labelledOf(holder) : { labels: pairsOf(fields.child('Selector')) };
  const spec = podSpecOf(holder);
  return {
    metadata: own,
    spec: { ...spec, nodeSelector: spec.nodeSelector ?? pairsOf(fields.child('Node-Selector')) },
  };
}

/** Each starts at its `Name`. */
function claimTemplatesOf(fields: Field): Raw[] | undefined {
  const claims: Field[] = [];
  for (const field of fields.child('Volume Claims')?.children ?? []) {
    if (field.key === 'Name') claims.push(new Field());
    claims.at(-1)?.children.push(field);
  }
  if (claims.length === 0) return undefined;
  return claims.map((claim) => ({
    metadata: { name: claim.get('Name') },
    spec: {
      storageClassName: claim.get('StorageClass'),
      accessModes: claim.get('Access Modes')?.match(/\w+/g),
      resources: { requests: { storage: claim.get('Capacity') } },
    },
  }));
}

function rollingUpdateOf(fields: Field): Raw | undefined {
  const [, maxUnavailable, maxSurge] =
    /^(\S+) max unavailable, (\S+) max surge/.exec(fields.get('RollingUpdateStrategy') ?? '') ?? [];
  return maxSurge === undefined ? undefined : { maxUnavailable, maxSurge };
}

const runOf = (fields: Field): Raw => ({
  template: templateOf(fields),
  parallelism: fields.number('Parallelism'),
  completions: fields.number('Completions'),
});

function statusOf(fields: Field, now: number): Raw {
  const [replicas, pods] = [fields.get('Replicas'), fields.get('Pods Status', 'Pods Statuses')];
  const isJob = fields.child('Parallelism') !== undefined;
  return {
    conditions: conditionsOf(fields),
    replicas: isJob
      ? (countOf(pods, 'Active') ?? countOf(pods, 'Running'))
      : (countOf(replicas, 'total') ?? countOf(replicas, 'current')),
    updatedReplicas: countOf(replicas, 'updated'),
    availableReplicas: countOf(replicas, 'available'),
    // Running is all that `describe` shows, and all that "started" means.
    readyReplicas: countOf(pods, 'Running') ?? countOf(pods, 'Ready'),
    latestVersion: fields.number('Latest Version'),
    desiredNumberScheduled: fields.number('Desired Number of Nodes Scheduled'),
    currentNumberScheduled: fields.number('Current Number of Nodes Scheduled'),
    updatedNumberScheduled: fields.number('Number of Nodes Scheduled with Up-to-date Pods'),
    succeeded: isJob ? countOf(pods, 'Succeeded') : undefined,
    failed: isJob ? countOf(pods, 'Failed') : undefined,
    startTime: timestampOf(fields.get('Start Time'), now),
    lastScheduleTime: timestampOf(fields.get('Last Schedule Time'), now),
  };
}

export function workloadOf({ fields, events }: DescribeOutput, now: number): Raw {
  const strategy = fields.get('StrategyType', 'Strategy');
  const update = fields.child('Update Strategy');
  const isCronJob = fields.child('Schedule') !== undefined;
  const replicas = fields.get('Replicas');
  const spec = {
    ...(isCronJob ? { jobTemplate: { spec: runOf(fields) } } : runOf(fields)),
    replicas:
      countOf(replicas, 'desired') ?? (/^\d+( \(|$)/.test(replicas ?? '') ? fields.number('Replicas') : undefined),
    selector: describedSelector(fields.get('Selector')),
    suspend: fields.flag('Suspend'),
    paused: fields.flag('Paused'),
    strategy: strategy && { type: strategy, rollingUpdate: rollingUpdateOf(fields) },
    triggers: fields
      .get('Triggers')
      ?.match(/\b(Config|Image)\b/g)
      ?.map((type) => ({ type: `${type}Change` })),
    updateStrategy: update && { type: update.value, rollingUpdate: { partition: update.number('Partition') } },
    volumeClaimTemplates: claimTemplatesOf(fields),
    schedule: fields.get('Schedule'),
    concurrencyPolicy: fields.get('Concurrency Policy'),
  };
  // A Job prints no conditions, and only its events show that it gave up.
  const failure = events.find(({ reason }) =>
    /^(BackoffLimitExceeded|DeadlineExceeded|PodFailurePolicy)$/.test(reason),
  );
  const conditions = failure && { conditions: [{ type: 'Failed', status: 'True', reason: failure.reason }] };
  return { spec, status: { ...statusOf(fields, now), ...conditions } };
}

const REVISION = 'deployment.kubernetes.io/revision';

/** The ReplicaSet that a Deployment names as its new one. */
function newReplicaSetOf({ fields, events }: DescribeOutput, owner: string, now: number): Raw[] {
  const [, name, current, desired] =
    /^(\S+) \((\d+)\/(\d+) replicas created\)/.exec(fields.get('NewReplicaSet') ?? '') ?? [];
  if (name === undefined) return [];
  const template = templateOf(fields);
  const scaled = events.find(({ message }) => message.startsWith(`Scaled up replica set ${name} `));
  const isFirst = fields.get('OldReplicaSets') === undefined && labelledOf(fields).annotations?.[REVISION] === '1';
  const created = isFirst ? fields.get('CreationTimestamp') : (scaled?.first ?? scaled?.last);
  const own = fields.child('Pod Template');
  const labels = { ...pairsOf(fields.child('Selector')), ...(own && labelledOf(own).labels) };
  return [
    {
      kind: 'ReplicaSet',
      metadata: {
        name,
        labels,
        creationTimestamp: timestampOf(created, now),
        annotations: labelledOf(fields).annotations,
        ownerReferences: controlledBy('Deployment', owner),
      },
      spec: { replicas: Number(desired), selector: describedSelector(fields.get('Selector')), template },
      // A Deployment copies this condition from its ReplicaSet.
      status: {
        replicas: Number(current),
        conditions: conditionsOf(fields)?.filter(({ type }) => type === 'ReplicaFailure'),
      },
    },
  ];
}

/** The ReplicationController of a DeploymentConfig's latest rollout. */
function latestRolloutOf(fields: Field, owner: string, now: number): Raw[] {
  const rollout = fields.children.find(({ key }) => /^Deployment #\d+ \(latest\)$/.test(key));
  const name = rollout?.get('Name');
  if (!rollout || name === undefined) return [];
  const replicas = rollout.get('Replicas');
  return [
    {
      kind: 'ReplicationController',
      metadata: {
        name,
        creationTimestamp: timestampOf(rollout.get('Created'), now),
        labels: pairsOf(rollout.child('Labels')),
        annotations: {
          'openshift.io/deployment.phase': rollout.get('Status'),
          'openshift.io/deployment-config.name': owner,
        },
        ownerReferences: controlledBy('DeploymentConfig', owner),
      },
      spec: {
        replicas: countOf(replicas, 'desired'),
        selector: describedSelector(rollout.get('Selector')),
        template: templateOf(fields),
      },
      status: statusOf(rollout, now),
    },
  ];
}

const activeJobsOf = (fields: Field, owner: string): Raw[] =>
  (fields.get('Active Jobs')?.split(/, */, 10) ?? []).map((name) => ({
    kind: 'Job',
    metadata: { name, ownerReferences: controlledBy('CronJob', owner) },
    spec: runOf(fields),
  }));

/** The objects that create a workload's pods, as far as its own output shows them. */
export const controllersOf = (output: DescribeOutput, owner: string, now: number): Raw[] => [
  ...newReplicaSetOf(output, owner, now),
  ...latestRolloutOf(output.fields, owner, now),
  ...activeJobsOf(output.fields, owner),
];
