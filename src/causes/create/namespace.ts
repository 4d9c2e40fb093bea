import { PROJECT_SELECTOR } from '../../admission/project-selector';
import { labelOf } from '../../kube/selectors';
import { listed, observed, quote, type PodContext } from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyChangePod } from '../legacy/change-pod';
import { quoted, type Gate } from './gate';

export const namespaceTerminating: Gate = {
  code: 'create/namespace-terminating',
  title: 'The namespace is being deleted.',
  explain:
    'Nothing can be created in a namespace that is being deleted, and a deletion cannot be called off. Controllers ' +
    "record no event for this refusal, so it is read from the namespace's state. A deletion that does not end is " +
    'waiting for objects with finalizers, or for an API service that is down; its conditions say which.',
  refuses: /because it is being terminated/,
  detect(subject, said) {
    const { view, pod, cli } = subject;
    const name = pod.metadata.namespace ?? 'default';
    const namespace = view.optional.get('Namespace', name).value;
    if (namespace ? namespace.status.phase !== 'Terminating' : said === undefined) return undefined;
    const waits = (namespace?.status.conditions ?? []).filter(({ status }) => status === 'True');
    const look = cli.on('get', { kind: 'Namespace', metadata: { name } }, '-o', 'jsonpath={.status.conditions}');
    return {
      summary: `The namespace ${name} is being deleted, so no pod can be created in it.`,
      rank: -1,
      fault: `namespace ${name}`,
      culprits: [{ kind: 'Namespace', name }],
      evidence: [
        ...quoted(subject, said),
        observed(`namespace/${name}`, 'Its phase is Terminating.'),
        ...waits.map(({ type, message }) => quote(`namespace/${name}`, message ?? type)),
      ],
      fixes: [
        legacyAdvise('namespace', 'Deploy to another namespace'),
        legacyAdvise('cluster', `Clear what the deletion waits for, then create ${name} again`, {
          description: 'See what it waits for',
          command: look,
        }),
      ],
    };
  },
};

/** Upstream's counterpart, which counts only where the PodNodeSelector plugin is switched on. */
const NAMESPACE_SELECTOR = 'scheduler.alpha.kubernetes.io/node-selector';

/** The selector that admission merges into each pod. With no refusal, only OpenShift's own annotation is certain. */
function imposedSelector({ view, pod }: PodContext, refused: boolean): string | undefined {
  const namespace = view.optional.get('Namespace', pod.metadata.namespace ?? 'default').value;
  const own = namespace?.metadata.annotations?.[PROJECT_SELECTOR];
  if (!namespace || own !== undefined || !refused) return own;
  return (
    namespace.metadata.annotations?.[NAMESPACE_SELECTOR] ??
    view.optional.get('Scheduler', 'cluster').value?.spec.defaultNodeSelector
  );
}

function conflicts({ pod }: PodContext, selector: string): { key: string; own: string }[] {
  return selector.split(',').flatMap((term) => {
    const [key = '', value = ''] = term.split('=').map((part) => part.trim());
    const own = labelOf(pod.spec.nodeSelector, key);
    return own !== undefined && own !== value ? [{ key, own }] : [];
  });
}

export const projectSelector: Gate = {
  code: 'create/project-selector',
  title: "The pod's node selector contradicts its project's.",
  explain:
    `OpenShift merges a project's ${PROJECT_SELECTOR} annotation, or else the cluster's default node selector, into ` +
    'every pod, and refuses a pod that wants another value for one of those labels. The PodNodeSelector plugin does ' +
    'the same on other clusters. An empty annotation lifts the default for one project.',
  details: { selector: "The project's node selector.", keys: 'The labels on which the two disagree.' },
  refuses: /pod node label selector (labels )?conflicts? with its/,
  mended(subject, said) {
    const selector = imposedSelector(subject, true);
    const agrees = selector !== undefined && !subject.pod.partial && conflicts(subject, selector).length === 0;
    return agrees && subject.pod.spec.nodeSelector && !said.includes('whitelist')
      ? "The project's node selector no longer contradicts the pod's."
      : undefined;
  },
  detect(subject, said) {
    const selector = imposedSelector(subject, said !== undefined);
    const clashes = conflicts(subject, selector ?? '');
    if (said === undefined && clashes.length === 0) return undefined;
    const name = subject.pod.metadata.namespace ?? 'default';
    const own = listed(clashes.map(({ key, own }) => `${key}=${own}`));
    const keys = clashes.map(({ key }) => key);
    const nodeSelector = Object.fromEntries(keys.map((key) => [key, null]));
    return {
      summary: `Its node selector ${own && `${own} `}contradicts that of the project ${name}.`,
      details: { selector, keys },
      culprits: [{ kind: 'Namespace', name }],
      evidence: [
        ...quoted(subject, said),
        ...(selector
          ? [observed(`namespace/${name}`, `Every pod in ${name} gets the node selector ${selector}.`)]
          : []),
      ],
      fixes: [
        own
          ? legacyChangePod(subject, `Remove ${listed(keys)} from its nodeSelector`, { spec: { nodeSelector } })
          : legacyAdvise('namespace', "Remove from its nodeSelector the labels that the project's selector sets"),
        legacyAdvise('cluster', `Change the ${PROJECT_SELECTOR} annotation of ${name}; an empty one allows every node`),
      ],
    };
  },
};
