import type { WORKLOAD_APIS } from '../workload-apis';
import { annotations, conditions, labelSelector, objectOf, type LabelSelector } from './metadata';
import { claimSpec, podTemplate, resources, type PodTemplate } from './pod';
import { flag, isRecord, listOf, name, number, objectOrEmpty, record, text, textMap } from './shape';
import type { Infer, Shape } from './shape';

/** ReplicationControllers and DeploymentConfigs select with a plain map. */
const selector: Shape<LabelSelector | undefined> = (value) =>
  labelSelector(
    !isRecord(value) || 'matchLabels' in value || 'matchExpressions' in value ? value : { matchLabels: value },
  );

const rollingUpdate = record({ maxSurge: text, maxUnavailable: text, partition: number });
const run = { template: podTemplate, parallelism: number, completions: number, suspend: flag };

/** The workload kinds differ in few fields, so they share one shape. */
const fields = {
  spec: objectOrEmpty({
    ...run,
    replicas: number,
    selector,
    paused: flag,
    manualSelector: flag,
    strategy: record({
      type: text,
      rollingUpdate,
      rollingParams: rollingUpdate,
      resources,
      activeDeadlineSeconds: number,
    }),
    triggers: listOf(record({ type: text })),
    updateStrategy: record({ type: text, rollingUpdate }),
    podManagementPolicy: text,
    ordinals: record({ start: number }),
    volumeClaimTemplates: listOf(record({ metadata: objectOrEmpty({ name, annotations }), spec: claimSpec })),
    schedule: text,
    concurrencyPolicy: text,
    jobTemplate: record({ metadata: record({ labels: textMap }), spec: objectOrEmpty(run) }),
  }),
  status: objectOrEmpty({
    conditions,
    observedGeneration: number,
    replicas: number,
    readyReplicas: number,
    availableReplicas: number,
    updatedReplicas: number,
    currentRevision: text,
    updateRevision: text,
    latestVersion: number,
    desiredNumberScheduled: number,
    currentNumberScheduled: number,
    updatedNumberScheduled: number,
    numberReady: number,
    ready: number,
    succeeded: number,
    failed: number,
    startTime: text,
    lastScheduleTime: text,
  }),
};

export type WorkloadKind = keyof typeof WORKLOAD_APIS;
export const workload = (kind: WorkloadKind): ReturnType<typeof objectOf<WorkloadKind, typeof fields>> =>
  objectOf(kind, fields);
export type Workload = Infer<ReturnType<typeof workload>>;

export const templateOf = ({ spec }: Workload): PodTemplate => (spec.jobTemplate?.spec ?? spec).template;
