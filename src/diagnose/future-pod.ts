import { withDefaults } from '../admission/defaults';
import { prune } from '../kube/kinds';
import type { Pod } from '../kube/objects/pod';
import { templateOf, type Workload } from '../kube/objects/workload';
import { DEPLOYER_LABEL } from '../kube/owners';
import type { View } from '../snapshot/view';

/** The pod that a controller would submit next. A StatefulSet's has the claims of the given ordinal. */
export function podFromTemplate(controller: Workload, ordinal = 0): Pod {
  const { kind, metadata, spec } = controller;
  const template = templateOf(controller);
  const name = kind === 'StatefulSet' ? `${metadata.name}-${(spec.ordinals?.start ?? 0) + ordinal}` : metadata.name;
  const claims = (spec.volumeClaimTemplates ?? []).map((claim) => ({
    name: claim.metadata.name,
    persistentVolumeClaim: { claimName: `${claim.metadata.name}-${name}` },
  }));
  const volumes = (template.spec.volumes ?? []).filter((volume) => !claims.some((claim) => claim.name === volume.name));
  const ownerReferences = [{ kind, name: metadata.name, uid: metadata.uid, controller: true }];
  return {
    kind: 'Pod',
    partial: controller.partial,
    metadata: { ...template.metadata, name, namespace: metadata.namespace, ownerReferences },
    spec: { ...template.spec, volumes: [...claims, ...volumes] },
    status: {},
  };
}

/** Mirrors makeDeployerPod in openshift-controller-manager. */
export function deployerPod(config: Workload): Pod {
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

/** The pod with what the API server's own defaults and admission plugins would add. Webhooks may add more. */
export function withAdmissionDefaults(view: View, pod: Pod): Pod {
  const spec = withDefaults(pod.spec, view.list('LimitRange', { namespace: pod.metadata.namespace }).items);
  const runtime = spec.runtimeClassName ? view.get('RuntimeClass', spec.runtimeClassName).value : undefined;
  if (runtime) {
    spec.overhead = runtime.overhead?.podFixed;
    spec.nodeSelector = { ...runtime.scheduling?.nodeSelector, ...spec.nodeSelector };
    spec.tolerations = [...(spec.tolerations ?? []), ...(runtime.scheduling?.tolerations ?? [])];
  }
  const classes = view.optional.list('PriorityClass').items;
  const priority = classes.find(({ metadata, globalDefault }) =>
    spec.priorityClassName ? metadata.name === spec.priorityClassName : globalDefault,
  );
  if (priority) Object.assign(spec, { priorityClassName: priority.metadata.name, priority: priority.value });
  return { ...pod, spec };
}
