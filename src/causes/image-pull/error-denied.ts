import type { PullError } from '../../facts/pull-errors';
import { parseImage } from '../../kube/images';
import { captured } from '../../messages/match';
import type { Fix } from '../../model/report';
import {
  inPodNamespace,
  listed,
  nearNames,
  observed,
  refTo,
  type Detection,
  type Evidence,
  type PodContext,
} from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyChangePod, legacyReplacePod } from '../legacy/change-pod';

interface PullSecrets {
  account: string;
  own: string[];
  missing: string[];
  /** The service account's, which a pod gets only when it is created, and only if it names none itself. */
  unused: string[];
}

function pullSecretsOf({ pod, view, events }: PodContext): PullSecrets {
  const { namespace } = pod.metadata;
  const { serviceAccountName: account = 'default', imagePullSecrets = [] } = pod.spec;
  const own = imagePullSecrets.map(({ name }) => name).filter(Boolean);
  const complaint = events.findLast(({ reason }) => reason === 'FailedToRetrieveImagePullSecret')?.message ?? '';
  const told = captured(/pull secrets \(([^()]+)\)/, complaint)?.split(', ') ?? [];
  const isMissing = (name: string): boolean => {
    const { state } = (told.includes(name) ? view.optional : view).get('Secret', name, namespace);
    return state === 'absent' || (state === 'unknown' && told.includes(name));
  };
  const ofAccount = view.optional.get('ServiceAccount', account, namespace).value?.imagePullSecrets ?? [];
  const unused = pod.partial ? [] : ofAccount.map(({ name }) => name).filter((name) => !own.includes(name));
  const named = [...new Set([...own, ...told])];
  return { account, own: named, missing: named.filter(isMissing), unused };
}

function secretEvidence({ pod }: PodContext, { account, own, missing, unused }: PullSecrets): Evidence[] {
  const { namespace = 'its namespace' } = pod.metadata;
  const none = pod.partial ? '`describe` does not show its imagePullSecrets.' : 'The pod has no imagePullSecrets.';
  const present = own.filter((name) => !missing.includes(name));
  const why = own.length > 0 ? 'a pod that names its own does not get those' : 'it was added after the pod was created';
  return [
    own.length === 0 && none,
    missing.length > 0 && `Its imagePullSecrets name ${listed(missing)}, which ${namespace} does not have.`,
    present.length > 0 &&
      `Its imagePullSecrets (${listed(present)}) do not get it in: expired, or for another registry or repository.`,
    unused.length > 0 && `Its service account ${account} has ${listed(unused)}, but ${why}.`,
  ].flatMap((text) => (text ? [observed('imagePullSecrets', text)] : []));
}

function secretFixes(ctx: PodContext, registry: string, { own, missing, unused }: PullSecrets): Fix[] {
  const { view, pod, cli } = ctx;
  const { namespace = 'default' } = pod.metadata;
  const create = (name: string): string =>
    `Run ${cli.command('create', 'secret', 'docker-registry', name, '-n', namespace, `--docker-server=${registry}`)} with your --docker-username and --docker-password.`;
  const removals = missing.map((name) => ({ name, $patch: 'delete' }));
  const use = (names: string[]): Fix =>
    legacyChangePod(ctx, `Add ${listed(names)} to its imagePullSecrets`, {
      spec: { imagePullSecrets: [...names.map((name) => ({ name })), ...removals] },
    });
  const [absent] = missing;
  if (absent !== undefined) {
    const names = view.optional.list('Secret', { namespace }).items.map(({ metadata }) => metadata.name);
    const near = nearNames(absent, names, 1);
    return [
      ...(near.length > 0 ? [use(near)] : []),
      legacyAdvise('namespace', `Create the pull secret ${absent}`, { description: create(absent) }),
    ];
  }
  if (unused.length > 0) {
    return [
      own.length > 0
        ? use(unused)
        : legacyAdvise('namespace', `Replace the pod, so that it gets ${listed(unused)}`, ...legacyReplacePod(ctx)),
    ];
  }
  if (own.length > 0)
    return [
      legacyAdvise(
        'namespace',
        `Put credentials for ${registry} that may read this image into ${listed(own, 3, 'or')}`,
      ),
    ];
  const { steps, ...fix } = use(['registry-login']);
  return [
    {
      ...fix,
      summary: `Give it imagePullSecrets for ${registry}`,
      steps: [{ description: create('registry-login') }, ...steps],
    },
  ];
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

function registryFixes({ pod, cli }: PodContext, image: string, account: string): Fix[] {
  const { registry, repository } = parseImage(image);
  const { namespace = 'default' } = pod.metadata;
  const [project = namespace] = repository.split('/');
  if (
    /^(image-registry\.openshift-image-registry|docker-registry\.default)\.svc/.test(registry) &&
    project !== namespace
  ) {
    const user = `system:serviceaccount:${namespace}:${account}`;
    const command = cli.oc.command('policy', 'add-role-to-user', 'system:image-puller', user, '-n', project);
    return [
      legacyAdvise('cluster', `Let ${account} pull from the project ${project}`, {
        description: 'Grant the role',
        command,
      }),
    ];
  }
  return CLOUDS.filter(([host]) => host.test(registry)).map(([, summary]) => legacyAdvise('cluster', summary));
}

export function tellDenied(ctx: PodContext, { image }: PullError): Detection {
  const { registry } = parseImage(image);
  const secrets = pullSecretsOf(ctx);
  const { account, own, missing } = secrets;
  const reason = missing.length > 0 ? `, and its pull secret ${listed(missing)} does not exist` : '';
  return {
    summary: `${registry} denies access to ${image}${reason}.`,
    details: { pullSecrets: own, missingSecrets: missing },
    culprits: missing.map((name) => refTo(inPodNamespace(ctx, 'Secret', name))),
    evidence: secretEvidence(ctx, secrets),
    fixes: [
      ...secretFixes(ctx, registry, secrets),
      ...(missing.length > 0
        ? []
        : [
            legacyAdvise(
              'namespace',
              'Check the name: registries also deny access to a repository that does not exist',
            ),
          ]),
      ...registryFixes(ctx, image, account),
    ],
  };
}
