import { defineCause } from '../authoring';

export const namespaceMissing = defineCause({
  code: 'create/namespace-missing',
  stage: 'creation',
  title: "The manifest's namespace does not exist.",
  explain:
    'Found with `-f` only. The API server refuses every object whose namespace does not exist. Create the namespace ' +
    'first, or put it into the same input, where it counts as present.',
  detect({ view, cli, pod, predicted }) {
    const { namespace = 'default' } = pod.metadata;
    if (!predicted || view.optional.get('Namespace', namespace).state !== 'absent') return undefined;
    const steps = [{ description: 'Create the namespace', command: cli.command('create', 'namespace', namespace) }];
    return {
      summary: `Namespace ${namespace} does not exist.`,
      rank: -2,
      evidence: [{ source: `namespace/${namespace}`, text: 'Neither the cluster nor the manifests have it.' }],
      fixes: [{ summary: 'Create it', access: 'cluster', disruptive: false, steps }],
    };
  },
});
