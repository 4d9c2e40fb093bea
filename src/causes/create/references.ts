import type { Kind } from '../../kube/kinds';
import { captured } from '../../messages/match';
import { inPodNamespace, listed, nearNames, observed, refTo, type Detection, type PodContext } from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyChangePod, legacyResync } from '../legacy/change-pod';
import { quoted, type Gate } from './gate';

const namesOf = ({ view }: PodContext, kind: Kind, namespace?: string): string[] =>
  view.optional.list(kind, { namespace }).items.map(({ metadata }) => metadata.name);

const accountIn = (said: string): string | undefined =>
  captured(/serviceaccounts? "([^"]+)" not found|service account [^/\s]+\/([^:\s]+)/, said);

/** Every namespace gets `default` by itself, so it is missed only where the API server says so. */
function absentAccount({ pod, view }: PodContext): string | undefined {
  const name = pod.spec.serviceAccountName;
  if (!name || name === 'default') return undefined;
  return view.optional.get('ServiceAccount', name, pod.metadata.namespace).state === 'absent' ? name : undefined;
}

/** Up to 1.23 a pod also needed its account's token Secret. */
const withoutToken = (ctx: PodContext, said: string): Detection => ({
  summary: `Its service account ${captured(/service account "?([\w./-]+)/, said) ?? 'default'} has no token yet.`,
  evidence: quoted(ctx, said),
  fixes: [
    legacyAdvise('cluster', 'Check that kube-controller-manager runs, and has a --service-account-private-key-file'),
  ],
});

export const serviceAccount: Gate = {
  code: 'create/service-account',
  title: "The pod's service account does not exist.",
  explain:
    'The API server refuses a pod whose serviceAccountName is not in its namespace, though it accepts the workload. ' +
    'The account is often made by another chart or in another namespace, or its name is mistyped. A new account ' +
    'has no rights, so the role bindings that the application needs must be made too.',
  details: { serviceAccount: 'The name of the missing account.' },
  refuses:
    /error looking up service account|service account \S{1,400} was not found|No API token found for service account/,
  mended({ view, pod }, said) {
    const name = accountIn(said);
    const exists = name && view.optional.get('ServiceAccount', name, pod.metadata.namespace).value;
    return exists ? `The service account ${name} exists now.` : undefined;
  },
  detect(subject, said) {
    if (said?.includes('No API token')) return withoutToken(subject, said);
    const name = said === undefined ? absentAccount(subject) : accountIn(said);
    if (name === undefined) return undefined;
    const { namespace = 'its namespace' } = subject.pod.metadata;
    const account = inPodNamespace(subject, 'ServiceAccount', name);
    const names = namesOf(subject, 'ServiceAccount', namespace);
    const create = { description: 'Create the account', command: subject.cli.on('create', account) };
    return {
      summary: `Its service account ${name} does not exist in ${namespace}.`,
      details: { serviceAccount: name },
      culprits: [refTo(account)],
      evidence: [
        ...quoted(subject, said),
        observed(
          'serviceaccounts',
          names.length > 0 ? `The accounts there are ${listed(names)}.` : `It names ${name}.`,
        ),
      ],
      fixes: [
        ...nearNames(name, names, 1).map((near) =>
          legacyChangePod(subject, `Use the service account ${near}`, {
            spec: { serviceAccountName: near, serviceAccount: near },
          }),
        ),
        legacyAdvise('namespace', `Create ${name}, which starts with no rights`, create, ...legacyResync(subject)),
      ],
    };
  },
};

const CLASSES = [
  { kind: 'PriorityClass', field: 'priorityClassName', pattern: /no PriorityClass with name (\S+) was found/ },
  { kind: 'RuntimeClass', field: 'runtimeClassName', pattern: /RuntimeClass "([^"]+)" not found/ },
] as const;
type MissingClass = (typeof CLASSES)[number] & { name: string };

const classIn = (said: string): MissingClass | undefined =>
  CLASSES.map((one) => ({ ...one, name: captured(one.pattern, said) ?? '' })).find(({ name }) => name);

const absentClass = ({ pod, view }: PodContext): MissingClass | undefined =>
  CLASSES.map((one) => ({ ...one, name: pod.spec[one.field] ?? '' })).find(
    ({ kind, name }) => name && view.optional.get(kind, name).state === 'absent',
  );

export const missingClass: Gate = {
  code: 'create/missing-class',
  title: "The pod's PriorityClass or RuntimeClass does not exist.",
  explain:
    'Both classes belong to the cluster, not to a namespace, so a manifest from another cluster can name one that ' +
    'was never made here. The API server accepts the workload and refuses each of its pods. Dropping a RuntimeClass ' +
    'also drops the isolation or the devices that it stood for.',
  details: { kind: 'PriorityClass or RuntimeClass.', name: 'The name of the missing class.' },
  refuses: /no PriorityClass with name|RuntimeClass "[^"]+" not found/,
  mended({ view }, said) {
    const named = classIn(said);
    return named && view.optional.get(named.kind, named.name).value && `The ${named.kind} ${named.name} exists now.`;
  },
  detect(subject, said) {
    const missing = said === undefined ? absentClass(subject) : classIn(said);
    if (!missing) return undefined;
    const { kind, field, name } = missing;
    const names = namesOf(subject, kind);
    const use = (summary: string, value: string | null): ReturnType<typeof legacyChangePod> =>
      legacyChangePod(subject, summary, { spec: { [field]: value } });
    return {
      summary: `Its ${kind} ${name} does not exist.`,
      details: { kind, name },
      culprits: [{ kind, name }],
      evidence: [
        ...quoted(subject, said),
        observed(
          kind.toLowerCase(),
          names.length > 0 ? `The cluster has ${listed(names)}.` : `Its ${field} is ${name}.`,
        ),
      ],
      fixes: [
        ...nearNames(name, names, 1).map((near) => use(`Use the ${kind} ${near}`, near)),
        use(`Remove ${field}, if the pod can do without it`, null),
        legacyAdvise(
          'cluster',
          `Create the ${kind}`,
          { description: `Create ${kind} ${name}.` },
          ...legacyResync(subject),
        ),
      ],
    };
  },
};
