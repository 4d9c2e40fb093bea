import type { CreateError } from '../../facts/context';
import { removeSysctls } from '../../fixes/sysctls';
import { isSafeForPolicy, normaliseSysctl } from '../../kube/sysctls';
import { minorOf } from '../../kube/version';
import type { Fix } from '../../model/report';
import { defineCause, listed, quoteError, type Detection, type PodContext } from '../authoring';
import { legacyChangePod, legacyResync } from '../legacy/change-pod';

const ENFORCE = 'pod-security.kubernetes.io/enforce';

/** The sysctls that Pod Security refused, and at which level. */
export function refusedSysctls(refusal: CreateError | undefined): { level: string; names: string[] } | undefined {
  const level = /violates PodSecurity "(\w+)/.exec(refusal?.text ?? '')?.[1];
  const names = /forbidden sysctls \(([^()]*)\)/.exec(refusal?.text ?? '')?.[1]?.split(', ');
  return level && names ? { level, names } : undefined;
}

function byPodSecurity(ctx: PodContext): Detection | undefined {
  const { view, cli, pod, createError } = ctx;
  const { namespace = 'default' } = pod.metadata;
  const sysctls = pod.spec.securityContext?.sysctls ?? [];
  const said = refusedSysctls(createError);
  if (!said && sysctls.every(({ name }) => isSafeForPolicy(name, 0))) return undefined;
  const labels = view.get('Namespace', namespace).value?.metadata.labels;
  // With no label, the cluster's default applies, which only a refusal tells.
  const level = labels?.[ENFORCE] ?? said?.level;
  const version = minorOf(labels?.[`${ENFORCE}-version`]);
  const names = said?.names ?? sysctls.map(({ name }) => name).filter((name) => !isSafeForPolicy(name, version));
  if (level === undefined || level === 'privileged' || names.length === 0) return undefined;
  const isSpelling =
    sysctls.length > 0 && names.every((name) => name.includes('/') && isSafeForPolicy(normaliseSysctl(name), version));
  const dotted = sysctls.map(({ name, value }) => ({ name: normaliseSysctl(name), value }));
  const relabel: Fix = {
    summary: `Turn Pod Security off for all of ${namespace}; an unsafe sysctl must be on the node's allowlist as well`,
    access: 'cluster',
    disruptive: false,
    steps: [
      {
        description: 'Label the namespace',
        command: cli.command('label', 'namespace', namespace, `${ENFORCE}=privileged`, '--overwrite'),
      },
      ...legacyResync(ctx),
    ],
  };
  const rule = isSpelling
    ? 'Pod Security knows safe sysctls only by their dotted names.'
    : `The ${level} level allows only safe sysctls, whatever a node's allowlist says.`;
  return {
    summary: `Pod Security (${level}) in ${namespace} forbids the sysctl${names.length > 1 ? 's' : ''} ${listed(names)}.`,
    rank: said ? 0 : 1,
    details: { policy: level, sysctls: names },
    culprits: [{ kind: 'Namespace', name: namespace }],
    evidence: [
      ...(said && createError ? [quoteError(createError)] : []),
      { source: `namespace/${namespace}`, text: rule },
    ],
    fixes: isSpelling
      ? [legacyChangePod(ctx, 'Write the name with dots', { spec: { securityContext: { sysctls: dotted } } })]
      : [removeSysctls(ctx, names), relabel],
  };
}

/** Up to 1.24, a PodSecurityPolicy refused in the same words as an SCC does. */
function byPodSecurityPolicy(ctx: PodContext, refusal: CreateError, names: string[]): Detection {
  const steps = [
    { description: `Add ${listed(names)} to its allowedUnsafeSysctls, and to the node's allowlist` },
    ...legacyResync(ctx),
  ];
  return {
    summary: `No PodSecurityPolicy that the pod may use allows ${listed(names)}.`,
    details: { policy: 'psp', sysctls: names },
    evidence: [quoteError(refusal)],
    fixes: [
      removeSysctls(ctx, names),
      { summary: 'Allow it in that policy', access: 'cluster', disruptive: false, steps },
    ],
  };
}

const UNUSABLE_SCC = /,? ?provider "[\w.-]{1,253}": Forbidden: not usable by user or serviceaccount/g;

function bySecurityContextConstraint(ctx: PodContext): Detection | undefined {
  const { cli, pod, createError } = ctx;
  const names = [
    ...new Set(
      [...(createError?.text ?? '').matchAll(/sysctl \\?"([^"\\]{1,253})\\?" is not allowed/g)].flatMap(
        ([, name]) => name ?? [],
      ),
    ),
  ];
  if (!createError || names.length === 0) return undefined;
  if (/PodSecurityPolicy|pod security policy/.test(createError.text))
    return byPodSecurityPolicy(ctx, createError, names);
  const [account, namespace] = [pod.spec.serviceAccountName ?? 'default', pod.metadata.namespace ?? 'default'];
  const steps = [
    {
      description: `Copy the SCC that it would otherwise get as sysctl-pods, with ${listed(names)} in allowedUnsafeSysctls and not in forbiddenSysctls`,
    },
    {
      description: 'Let its service account use that SCC',
      command: cli.oc.command('adm', 'policy', 'add-scc-to-user', 'sysctl-pods', '-z', account, '-n', namespace),
    },
    ...legacyResync(ctx),
  ];
  return {
    summary: `No SecurityContextConstraint (SCC) of service account ${account} allows the sysctl${names.length > 1 ? 's' : ''} ${listed(names)}.`,
    details: { policy: 'scc', sysctls: names },
    evidence: [quoteError({ ...createError, text: createError.text.replace(UNUSABLE_SCC, '') })],
    fixes: [
      removeSysctls(ctx, names),
      {
        summary: "Allow it in an SCC; it must be on the node's allowlist as well",
        access: 'cluster',
        disruptive: false,
        steps,
      },
    ],
  };
}

export const sysctlPolicy = defineCause({
  code: 'sysctl/policy',
  stage: 'creation',
  title: 'Pod Security or an SCC forbids a sysctl that the pod sets.',
  explain:
    "Pod Security's baseline and restricted levels allow only the safe sysctls of their version, and an OpenShift " +
    'SCC only those and its own `allowedUnsafeSysctls`. The pod is never created. Neither knows a safe name that is ' +
    "written with slashes. An unsafe sysctl must pass both this check and the node's allowlist.",
  details: {
    policy: 'The Pod Security level, "scc", or "psp" for a PodSecurityPolicy.',
    sysctls: 'The forbidden sysctls.',
  },
  detect: (subject) => bySecurityContextConstraint(subject) ?? byPodSecurity(subject),
});
