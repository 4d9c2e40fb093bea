import type { PodContext } from '../../facts/context';
import type { Resources } from '../../kube/objects/pod';
import { isDeployer } from '../../kube/owners';
import type { Fix } from '../../model/report';
import { changePod, containerPatch, rollOut } from '../change-pod';

/** Sets containers' requests and limits. A deployer pod takes its own from the DeploymentConfig's strategy. */
export function setResources(ctx: PodContext, summary: string, changes: { name: string; resources: Resources }[]): Fix {
  const { cli, pod, owners, predicted } = ctx;
  const config = owners.at(-1);
  if (!isDeployer(pod) || !config) return changePod(ctx, summary, containerPatch(ctx, changes));
  const patch = JSON.stringify({ spec: { strategy: { resources: changes[0]?.resources } } });
  const isOver = owners[0]?.metadata.annotations?.['openshift.io/deployment.phase'] === 'Failed';
  // The waiting rollout keeps its own copy of the old strategy.
  const steps = [
    {
      description: 'Change spec.strategy.resources',
      command: cli.oc.on('patch', config, '--type', 'merge', '-p', patch),
    },
    ...(isOver ? [] : [{ description: 'Cancel the rollout that waits', command: rollOut(cli, 'cancel', config) }]),
    { description: 'Start a new one', command: rollOut(cli, 'latest', config) },
  ];
  return {
    summary,
    access: 'namespace',
    disruptive: false,
    steps: predicted ? [{ description: `In the manifest, merge this: ${patch}` }] : steps,
  };
}
