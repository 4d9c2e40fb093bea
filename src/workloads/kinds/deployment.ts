import { isControlledBy, type PatchOf, type Workload } from '../../kube';
import type { Operation } from '../../model/action';
import { refTo } from '../../model/refs';
import type { View } from '../../snapshot/view';
import { defineWorkload, patchTemplate } from '../adapter';
import {
  annotationOf,
  awaitsOldRevision,
  controlledPods,
  ownedObjects,
  replicasOf,
  rollingStrategy,
  withoutChildren,
  type Revision,
} from '../revision';

function newestRevision(view: View, deployment: Workload): Revision {
  const [sets, pods] = [ownedObjects(view, 'ReplicaSet', deployment), ownedObjects(view, 'Pod', deployment)];
  const revision = (set: Workload): number => Number(annotationOf(set, 'deployment.kubernetes.io/revision') ?? 0);
  const [newest] = sets.items
    .filter((set) => isControlledBy(set, deployment))
    .sort((a, b) => revision(b) - revision(a));
  const desired = replicasOf(deployment);
  if (!newest)
    return { ...withoutChildren(deployment, desired, sets), ...(!sets.complete && pods.items.length > 0 && { pods }) };
  if (revision(newest) > 0 && deployment.status.conditions?.some(({ reason }) => reason === 'ReplicaSetCreateError')) {
    return withoutChildren(deployment, desired, sets);
  }
  // A Recreate rollout makes its new ReplicaSet only after the old pods are gone.
  if (deployment.spec.strategy?.type === 'Recreate' && replicasOf(newest) === 0)
    return withoutChildren(deployment, desired, sets);
  return {
    owners: [newest, deployment],
    wanted: desired && (replicasOf(newest) || desired),
    desired,
    pods: controlledPods(newest, pods),
  };
}

export default defineWorkload(
  { kind: 'Deployment', apiVersion: 'apps/v1', resource: 'deployments', shortNames: ['deploy'] },
  {
    revisions: (view, deployment) => [newestRevision(view, deployment)],
    readyRevisions: (view, deployment) =>
      (deployment.spec.selector ? ownedObjects(view, 'ReplicaSet', deployment).items : []).filter(
        (set) => isControlledBy(set, deployment) && set.status.readyReplicas,
      ),
    asCreated: (pod, isNewRevision) =>
      isNewRevision
        ? { ...pod, metadata: { ...pod.metadata, labels: { 'pod-template-hash': 'new', ...pod.metadata.labels } } }
        : pod,
    editTemplate(deployment, { patch, deleteStuckPod, deleteAfter }) {
      const { paused, strategy } = deployment.spec;
      const resume: Operation = { do: 'rollout', description: 'Resume it', verb: 'resume', target: refTo(deployment) };
      const leftBehind = deleteAfter ? deleteStuckPod.map((deletion) => ({ ...deletion, mayBeGone: true })) : [];
      return [
        patchTemplate(deployment, { template: patch }),
        ...(paused ? [resume] : []),
        ...(strategy?.type === 'Recreate' ? deleteStuckPod : leftBehind),
      ];
    },
    rollingUpdate: rollingStrategy,
    rollingUpdatePatch: (rollingUpdate): PatchOf<'Deployment'> => ({ spec: { strategy: { rollingUpdate } } }),
    recreateSpec: { strategy: { type: 'Recreate', rollingUpdate: null } } satisfies PatchOf<'Deployment'>['spec'],
    awaitsDeletionOf: awaitsOldRevision,
    passesAnnotationsDown: true,
  },
);
