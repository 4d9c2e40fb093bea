import { DEPLOYER_LABEL, hasStarted, isDeployer, prune, type PatchOf, type Pod, type Workload } from '../../kube';
import type { Operation } from '../../model/action';
import { refTo } from '../../model/refs';
import type { View } from '../../snapshot/view';
import { defineWorkload, patchTemplate, type TemplateEdit } from '../adapter';
import {
  annotationOf,
  awaitsOldRevision,
  controlledPods,
  ownedObjects,
  replicasOf,
  rollingStrategy,
  type Revision,
} from '../revision';

function newestRevision(view: View, config: Workload): Revision {
  const { name, namespace } = config.metadata;
  const version = config.status.latestVersion ?? 0;
  const controller = view.get('ReplicationController', `${name}-${version}`, namespace);
  const deployers = ownedObjects(view, 'Pod', config, `${DEPLOYER_LABEL}=${name}-${version}`);
  const pods = ownedObjects(view, 'Pod', config);
  const owners: Revision['owners'] = controller.value ? [controller.value, config] : [config];
  const rolloutState = (key: string): string | undefined =>
    controller.value && annotationOf(controller.value, `openshift.io/deployment.${key}`);
  const phase = rolloutState('phase');
  const isRejected = view.eventsOf(config).items.some(({ message }) => message.includes(`"${name}-${version}-deploy"`));
  const awaitsDeployer =
    phase === 'New' ||
    phase === 'Pending' ||
    (phase === undefined && isRejected) ||
    (phase === 'Failed' &&
      (rolloutState('status-reason') === 'unable to create deployer pod' ||
        deployers.items.some((pod) => !hasStarted(pod))));
  if (awaitsDeployer) return { owners, wanted: 1, pods: deployers, deployer: deployerPod(config) };
  const desired = replicasOf(config);
  if (!controller.value) return { owners, wanted: desired, pods };
  return {
    owners,
    wanted: desired && (replicasOf(controller.value) || desired),
    pods: controlledPods(controller.value, pods),
  };
}

/** Mirrors makeDeployerPod in openshift-controller-manager. */
function deployerPod(config: Workload): Pod {
  const { metadata, spec, status } = config;
  const rollout = `${metadata.name}-${status.latestVersion ?? 1}`;
  return prune('Pod', {
    partial: config.partial,
    metadata: { name: `${rollout}-deploy`, namespace: metadata.namespace, labels: { [DEPLOYER_LABEL]: rollout } },
    spec: {
      containers: [{ name: 'deployment', resources: spec.strategy?.resources }],
      activeDeadlineSeconds: spec.strategy?.activeDeadlineSeconds ?? 21600,
      nodeSelector: spec.template.spec.nodeSelector,
    },
  });
}

const hasFailed = (controller: Workload | undefined): boolean =>
  controller !== undefined && annotationOf(controller, 'openshift.io/deployment.phase') === 'Failed';

const rollout = (description: string, verb: 'latest' | 'cancel', config: Workload): Operation => ({
  do: 'rollout',
  description,
  verb,
  target: refTo(config),
});

function editTemplate(config: Workload, { patch, pod, owners: [controller] }: TemplateEdit): Operation[] {
  // A deployer pod takes its resources from the strategy, of which the waiting rollout keeps its own copy.
  const resources = isDeployer(pod)
    ? patch.spec?.containers?.find(({ name }) => name === 'deployment')?.resources
    : undefined;
  if (resources) {
    const change: PatchOf<'DeploymentConfig'> = { spec: { strategy: { resources } } };
    return [
      { do: 'patch', description: 'Change spec.strategy.resources', target: refTo(config), patch: change, merge: true },
      ...(hasFailed(controller) ? [] : [rollout('Cancel the rollout that waits', 'cancel', config)]),
      rollout('Start a new one', 'latest', config),
    ];
  }
  const isAutomatic = config.spec.triggers?.some(({ type }) => type === 'ConfigChange');
  return [
    patchTemplate(config, { template: patch }),
    ...(isAutomatic ? [] : [rollout('Roll it out', 'latest', config)]),
  ];
}

export default defineWorkload(
  {
    kind: 'DeploymentConfig',
    apiVersion: 'apps.openshift.io/v1',
    resource: 'deploymentconfigs',
    shortNames: ['dc'],
    optional: true,
  },
  {
    revisions: (view, config) => [newestRevision(view, config)],
    editTemplate,
    restart: (config, controller) =>
      hasFailed(controller) ? [rollout('Start the rollout again', 'latest', config)] : [],
    rollingUpdate: rollingStrategy,
    rollingUpdatePatch: (rollingParams): PatchOf<'DeploymentConfig'> => ({ spec: { strategy: { rollingParams } } }),
    rolloutKeepsStrategy: true,
    awaitsDeletionOf: awaitsOldRevision,
  },
);
