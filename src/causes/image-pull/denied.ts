import { parseImage } from '../../kube';
import { captured } from '../../messages/match';
import {
  defineCause,
  editTemplate,
  fix,
  inPodNamespace,
  listed,
  nearNames,
  observed,
  refTo,
  replacePod,
} from '../authoring';
import type { Action, Evidence, FixPlan, PodContext } from '../authoring';
import { onPullError, PULL_DETAILS } from './shared/detect';

interface PullSecrets {
  account: string;
  /** Those that its spec or the kubelet's warning names. */
  referenced: string[];
  missing: string[];
  /** The service account's, which a pod gets only when it is created, and only if it names none itself. */
  unused: string[];
}

function pullSecretsOf({ pod, view, events }: PodContext): PullSecrets {
  const { namespace } = pod.metadata;
  const { serviceAccountName: account = 'default', imagePullSecrets = [] } = pod.spec;
  const inSpec = imagePullSecrets.map(({ name }) => name).filter(Boolean);
  const warning = events.findLast(({ reason }) => reason === 'FailedToRetrieveImagePullSecret')?.message ?? '';
  const reported = captured(/pull secrets \(([^()]+)\)/, warning)?.split(', ') ?? [];
  const isMissing = (name: string): boolean => {
    const { state } = (reported.includes(name) ? view.optional : view).get('Secret', name, namespace);
    return state === 'absent' || (state === 'unknown' && reported.includes(name));
  };
  const ofAccount = view.optional.get('ServiceAccount', account, namespace).value?.imagePullSecrets ?? [];
  const unused = pod.partial ? [] : ofAccount.map(({ name }) => name).filter((name) => !inSpec.includes(name));
  const referenced = [...new Set([...inSpec, ...reported])];
  return { account, referenced, missing: referenced.filter(isMissing), unused };
}

function secretEvidence({ pod }: PodContext, { account, referenced, missing, unused }: PullSecrets): Evidence[] {
  const { namespace = 'its namespace' } = pod.metadata;
  const none = pod.partial ? '`describe` does not show its imagePullSecrets.' : 'The pod has no imagePullSecrets.';
  const present = referenced.filter((name) => !missing.includes(name));
  const why =
    referenced.length > 0 ? 'a pod that names its own does not get those' : 'it was added after the pod was created';
  return [
    referenced.length === 0 && none,
    missing.length > 0 && `Its imagePullSecrets name ${listed(missing)}, which ${namespace} does not have.`,
    present.length > 0 &&
      `Its imagePullSecrets (${listed(present)}) do not get it in: expired, or for another registry or repository.`,
    unused.length > 0 && `Its service account ${account} has ${listed(unused)}, but ${why}.`,
  ].flatMap((text) => (text ? [observed('imagePullSecrets', text)] : []));
}

function secretFixes({ view, namespace }: PodContext, registry: string, secrets: PullSecrets): FixPlan[] {
  const { referenced, missing, unused } = secrets;
  function create(name: string): Action {
    return { do: 'createPullSecret', description: 'Run', target: { kind: 'Secret', namespace, name }, registry };
  }
  const removals = missing.map((name) => ({ name, $patch: 'delete' as const }));
  const use = (names: string[]): FixPlan =>
    editTemplate(`Add ${listed(names)} to its imagePullSecrets`, {
      spec: { imagePullSecrets: [...names.map((name) => ({ name })), ...removals] },
    });
  const [absent] = missing;
  if (absent !== undefined) {
    const names = view.optional.list('Secret', { namespace }).items.map(({ metadata }) => metadata.name);
    const near = nearNames(absent, names, 1).map((name) => use([name]));
    return [...near, fix('namespace', `Create the pull secret ${absent}`, create(absent))];
  }
  if (unused.length > 0 && referenced.length > 0) return [use(unused)];
  if (unused.length > 0) return [fix('namespace', `Replace the pod, so that it gets ${listed(unused)}`, replacePod)];
  if (referenced.length > 0)
    return [
      fix('namespace', `Put credentials for ${registry} that may read this image into ${listed(referenced, 3, 'or')}`),
    ];
  const name = 'registry-login';
  return [fix('namespace', `Give it imagePullSecrets for ${registry}`, create(name), ...use([name]).actions)];
}

/** Registries that nodes log in to by themselves, and the right that they need there. */
const CLOUDS: [RegExp, string][] = [
  [/\.dkr\.ecr[.-]/, "Let the nodes' IAM role read the ECR repository"],
  [/\.azurecr\./, "Give the kubelet's identity the AcrPull role, and let the nodes through the registry's firewall"],
  [
    /gcr\.io$|\.pkg\.dev$/,
    "Give the nodes' service account the Artifact Registry Reader role and a storage read scope",
  ],
];

const OPENSHIFT_REGISTRY = /^(image-registry\.openshift-image-registry|docker-registry\.default)\.svc/;

function registryFixes({ namespace }: PodContext, image: string, accountName: string): FixPlan[] {
  const { registry, repository } = parseImage(image);
  const [project = namespace] = repository.split('/');
  if (!OPENSHIFT_REGISTRY.test(registry) || project === namespace)
    return CLOUDS.filter(([host]) => host.test(registry)).map(([, summary]) => fix('cluster', summary));
  const account = { kind: 'ServiceAccount', namespace, name: accountName };
  const grant: Action = { do: 'grantPull', description: 'Grant the role', project, account };
  return [fix('cluster', `Let ${accountName} pull from the project ${project}`, grant)];
}

export default defineCause({
  code: 'image-pull/denied',
  title: 'The registry denies access to the image.',
  explain:
    "A pod pulls with its imagePullSecrets and the node's credentials. It gets its service account's secrets only " +
    'at creation, and only if it names none. A missing secret is skipped without an error. Secrets are checked only ' +
    'for existence. Many registries give the same answer for a missing repository.',
  details: { ...PULL_DETAILS, pullSecrets: "The pod's imagePullSecrets.", missingSecrets: 'Those that do not exist.' },
  stage: 'image',
  detect: onPullError((ctx, { image, registry }) => {
    const secrets = pullSecretsOf(ctx);
    const { account, referenced, missing } = secrets;
    const reason = missing.length > 0 ? `, and its pull secret ${listed(missing)} does not exist` : '';
    const checkName = 'Check the name: registries also deny access to a repository that does not exist';
    return {
      summary: `${registry} denies access to ${image}${reason}.`,
      details: { pullSecrets: referenced, missingSecrets: missing },
      culprits: missing.map((name) => refTo(inPodNamespace(ctx, 'Secret', name))),
      evidence: secretEvidence(ctx, secrets),
      fixes: [
        ...secretFixes(ctx, registry, secrets),
        ...(missing.length > 0 ? [] : [fix('namespace', checkName)]),
        ...registryFixes(ctx, image, account),
      ],
    };
  }),
});
