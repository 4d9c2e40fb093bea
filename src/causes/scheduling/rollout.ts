import type { Workload } from '../../kube/objects/workload';
import { controllerOf, isDeployer } from '../../kube/owners';
import { labelOf, selects } from '../../kube/selectors';
import { isConditionTrue, isTerminating } from '../../kube/status';
import type { Pod } from '../authoring';
import { heldUpBy, neighboursOf, type Holdup } from './rivals';
import type { FilterResults } from './survey';
import type { FilterFailure } from './walls';

/** A rolling update, as its controller sees it. */
export interface RolloutState {
  workload: Workload;
  /** Scheduled pods of earlier revisions that are not terminating. */
  old: Pod[];
  replicas: number;
  /** As it is written, and as a number of pods. */
  setting: string;
  maxUnavailable: number;
  /** The controller may remove an old pod now, or once a new one that already has a node is ready. */
  canProceed: boolean;
}

export interface Deadlock extends Holdup {
  update: RolloutState;
}

const rollingOf = ({ kind, spec }: Workload): { maxSurge?: string; maxUnavailable?: string } | undefined => {
  if (kind === 'DaemonSet')
    return spec.updateStrategy?.type === 'OnDelete'
      ? undefined
      : { maxSurge: '0', maxUnavailable: '1', ...spec.updateStrategy?.rollingUpdate };
  if (
    (kind !== 'Deployment' && kind !== 'DeploymentConfig') ||
    !(spec.strategy?.type ?? 'Rolling').startsWith('Rolling')
  )
    return undefined;
  return spec.strategy?.rollingUpdate ?? spec.strategy?.rollingParams ?? {};
};

const scaled = (setting: string, replicas: number): number =>
  setting.endsWith('%') ? (parseInt(setting) * replicas) / 100 : parseInt(setting);

const revisionOf = (pod: Pod): string | undefined =>
  labelOf(pod.metadata.labels, 'controller-revision-hash') ?? controllerOf(pod)?.name;

/** Whether a pod belongs to the same workload, of whichever revision. */
export function isSibling({ ctx: { owners, pod } }: FilterResults, other: Pod): boolean {
  const top = owners.at(-1);
  const owner = controllerOf(other);
  if (!top || !owner || isDeployer(other) || other.metadata.namespace !== pod.metadata.namespace) return false;
  const isOwned = owner.name === top.metadata.name || owner.name.startsWith(`${top.metadata.name}-`);
  return isOwned && selects(top.spec.selector ?? {}, other.metadata.labels);
}

/** Mirrors ResolveFenceposts and reconcileOldReplicaSets in the Deployment controller. */
function rollingUpdateOf(survey: FilterResults): RolloutState | undefined {
  const { owners, pod, rollout } = survey.ctx;
  const workload = owners.at(-1);
  const rolling = workload && !workload.partial ? rollingOf(workload) : undefined;
  if (!rolling || !workload || survey.cursory) return undefined;
  const own = neighboursOf(survey).filter((other) => isSibling(survey, other) && !isTerminating(other));
  const fresh = rollout ? [] : own.filter((other) => revisionOf(other) === revisionOf(pod));
  const old = rollout ? [...rollout.replaces] : own.filter((other) => revisionOf(other) !== revisionOf(pod));
  const { maxSurge = '25%', maxUnavailable: setting = '25%' } = rolling;
  const replicas = workload.spec.replicas ?? workload.status.desiredNumberScheduled ?? 1;
  const maxUnavailable = Math.floor(scaled(setting, replicas)) || Number(scaled(maxSurge, replicas) === 0);
  const isStarting = fresh.some((other) => !isConditionTrue(other, 'Ready'));
  // Where only some nodes' pods were read, the others are counted by the controller's own status.
  const running = Math.max(old.length + fresh.length, workload.status.availableReplicas ?? 0);
  const hasSpare = running > replicas - maxUnavailable;
  const canProceed = workload.kind === 'DaemonSet' ? maxUnavailable > 0 : isStarting || hasSpare;
  return old.length > 0 ? { workload, old, replicas, setting, maxUnavailable, canProceed } : undefined;
}

/** The pod waits for its workload's old pods. That is a deadlock unless the controller can proceed. */
export function heldUpByOldPods(survey: FilterResults, walls: FilterFailure[]): Deadlock | undefined {
  const update = rollingUpdateOf(survey);
  const holdup = update && heldUpBy(survey, walls, update.old);
  return holdup && { ...holdup, update };
}
