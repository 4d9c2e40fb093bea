import type { Pod } from '../kube/objects/pod';
import type { Workload, WorkloadKind } from '../kube/objects/workload';
import { DEPLOYER_LABEL, isControlledBy, isDeployer } from '../kube/owners';
import { formatSelector } from '../kube/selectors';
import { hasStarted } from '../kube/stages';
import { isConditionTrue } from '../kube/status';
import { compareText } from '../model/refs';
import type { Listing, View } from '../snapshot/view';

/** A workload's newest revision: who creates its pods, how many it wants, and which it has. */
export interface Revision {
  /** From the object that creates the pods up to the workload that was asked about. */
  owners: [Workload, ...Workload[]];
  wanted: number;
  /** What it will want when its rollout is over, where that is more. */
  desired?: number;
  pods: Listing<Pod>;
  /** The pod in question is a DeploymentConfig's deployer, not one made from its template. */
  deployer?: boolean;
}

const MAX_OLDER_JOBS = 3;

const annotation = ({ metadata }: Workload, key: string): string | undefined => metadata.annotations?.[key];
const replicasOf = ({ spec }: Workload): number => spec.replicas ?? 1;

/** A revision's objects are all read through the workload's own selector, so that they arrive in one round. */
function owned<K extends 'Pod' | WorkloadKind>(
  view: View,
  kind: K,
  { metadata, spec }: Workload,
  labels?: string,
): ReturnType<typeof view.list<K>> {
  const selector = labels ?? (spec.selector && formatSelector(spec.selector));
  return view.list(kind, { namespace: metadata.namespace, labels: selector || undefined });
}

function podsOf(controller: Workload, candidates: Listing<Pod>): Listing<Pod> {
  return {
    ...candidates,
    items: candidates.items.filter((pod) => isControlledBy(pod, controller) && !isDeployer(pod)),
  };
}

/** Without its ReplicaSet, Job or ReplicationController, a workload is judged by its own status and events. */
function alone(workload: Workload, wanted: number, children: Listing<unknown>): Revision {
  return { owners: [workload], wanted, pods: { ...children, items: [] } };
}

function ofDeployment(view: View, deployment: Workload): Revision {
  const [sets, pods] = [owned(view, 'ReplicaSet', deployment), owned(view, 'Pod', deployment)];
  const revision = (set: Workload): number => Number(annotation(set, 'deployment.kubernetes.io/revision') ?? 0);
  const [newest] = sets.items
    .filter((set) => isControlledBy(set, deployment))
    .sort((a, b) => revision(b) - revision(a));
  const desired = replicasOf(deployment);
  if (!newest) return { ...alone(deployment, desired, sets), ...(!sets.complete && pods.items.length > 0 && { pods }) };
  if (revision(newest) > 0 && deployment.status.conditions?.some(({ reason }) => reason === 'ReplicaSetCreateError')) {
    return alone(deployment, desired, sets);
  }
  // A Recreate rollout makes its new ReplicaSet only after the old pods are gone.
  if (deployment.spec.strategy?.type === 'Recreate' && replicasOf(newest) === 0)
    return alone(deployment, desired, sets);
  return {
    owners: [newest, deployment],
    wanted: desired && (replicasOf(newest) || desired),
    desired,
    pods: podsOf(newest, pods),
  };
}

function ofJob(view: View, job: Workload): Revision {
  const { parallelism = 1, completions, suspend } = job.spec;
  const succeeded = job.status.succeeded ?? 0;
  const left = completions === undefined ? (succeeded > 0 ? 0 : parallelism) : completions - succeeded;
  const pods = podsOf(job, owned(view, 'Pod', job));
  const isUnborn =
    isConditionTrue(job, 'Failed') &&
    pods.items.length === 0 &&
    view.eventsOf(job).items.some(({ reason }) => reason === 'FailedCreate');
  const over = suspend === true || (isFinished(job) && !isUnborn);
  return { owners: [job], wanted: over ? 0 : Math.max(0, Math.min(parallelism, left)), pods };
}

/** The controller of 1.25 writes no status while its pods are refused, so the count can be zero or out of date. */
function ofDaemonSet(view: View, set: Workload): Revision {
  const pods = podsOf(set, owned(view, 'Pod', set));
  const { desiredNumberScheduled = 0, observedGeneration = 0 } = set.status;
  const isBehind = observedGeneration < (set.metadata.generation ?? 0);
  const isRefused = isBehind && view.eventsOf(set).items.at(-1)?.reason === 'FailedCreate';
  return { owners: [set], wanted: Math.max(desiredNumberScheduled, isRefused ? pods.items.length + 1 : 0), pods };
}

const isFinished = (job: Workload): boolean => isConditionTrue(job, 'Complete') || isConditionTrue(job, 'Failed');

/** A CronJob that runs often always has a young Job, so the oldest of those that have not finished count too. */
function ofCronJob(view: View, cronJob: Workload): [Revision, ...Revision[]] {
  const jobs = owned(view, 'Job', cronJob);
  const created = ({ metadata }: Workload): string => metadata.creationTimestamp ?? '';
  const [newest, ...older] = jobs.items
    .filter((job) => isControlledBy(job, cronJob))
    .sort((a, b) => compareText(created(b), created(a)));
  const refused = !cronJob.spec.suspend && view.eventsOf(cronJob).items.at(-1)?.reason === 'FailedCreate';
  if (!newest || refused) return [alone(cronJob, Number(refused), jobs)];
  const run = (job: Workload): Revision => ({ ...ofJob(view, job), owners: [job, cronJob] });
  return [
    run(newest),
    ...older
      .filter((job) => !isFinished(job))
      .slice(-MAX_OLDER_JOBS)
      .map(run),
  ];
}

function ofDeploymentConfig(view: View, config: Workload): Revision {
  const { name, namespace } = config.metadata;
  const version = config.status.latestVersion ?? 0;
  const controller = view.get('ReplicationController', `${name}-${version}`, namespace);
  const deployers = owned(view, 'Pod', config, `${DEPLOYER_LABEL}=${name}-${version}`);
  const pods = owned(view, 'Pod', config);
  const owners: Revision['owners'] = controller.value ? [controller.value, config] : [config];
  const told = (key: string): string | undefined =>
    controller.value && annotation(controller.value, `openshift.io/deployment.${key}`);
  const phase = told('phase');
  const refused = view.eventsOf(config).items.some(({ message }) => message.includes(`"${name}-${version}-deploy"`));
  const awaitsDeployer =
    phase === 'New' ||
    phase === 'Pending' ||
    (phase === undefined && refused) ||
    (phase === 'Failed' &&
      (told('status-reason') === 'unable to create deployer pod' || deployers.items.some((pod) => !hasStarted(pod))));
  if (awaitsDeployer) return { owners, wanted: 1, pods: deployers, deployer: true };
  const desired = replicasOf(config);
  if (!controller.value) return { owners, wanted: desired, pods };
  return { owners, wanted: desired && (replicasOf(controller.value) || desired), pods: podsOf(controller.value, pods) };
}

/** The newest revision, and for a CronJob the older runs that are still going. */
export function revisionsOf(view: View, workload: Workload): [Revision, ...Revision[]] {
  switch (workload.kind) {
    case 'Deployment':
      return [ofDeployment(view, workload)];
    case 'DeploymentConfig':
      return [ofDeploymentConfig(view, workload)];
    case 'CronJob':
      return ofCronJob(view, workload);
    case 'Job':
      return [ofJob(view, workload)];
    case 'DaemonSet':
      return [ofDaemonSet(view, workload)];
    default:
      return [
        { owners: [workload], wanted: replicasOf(workload), pods: podsOf(workload, owned(view, 'Pod', workload)) },
      ];
  }
}
