import { matchError } from '../../facts/errors';
import { rejectionBy } from '../../facts/rejection';
import { selects } from '../../kube';
import { WEBHOOK_FAILURES } from '../../messages/admission';
import {
  defineCause,
  fix,
  getObjects,
  manual,
  observed,
  ownerNoun,
  patchObject,
  plural,
  qualifiedName,
  quoteError,
  refTo,
  resolved,
  resync,
} from '../authoring';
import type { FixPlan, PodContext, Ref } from '../authoring';

const KINDS = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'] as const;

interface Webhook {
  configuration?: Ref & { kind: (typeof KINDS)[number] };
  failurePolicy?: string;
  /** Both lists were read, and neither has it. Managed clusters hide some of their own, but those only ever deny. */
  removed: boolean;
  service?: Ref;
}

function findWebhook({ view }: PodContext, name: string, message: string): Webhook {
  const lists = KINDS.map((kind) => view.optional.list(kind));
  const isNamed = (one: { name: string }): boolean => one.name === name;
  const configuration = lists.flatMap(({ items }) => items).find(({ webhooks }) => webhooks?.some(isNamed));
  const { clientConfig, failurePolicy } = configuration?.webhooks?.find(isNamed) ?? {};
  const [, inUrl, namespace] = /https:\/\/([\w-]+)\.([\w-]+)\.svc\b/.exec(message) ?? [];
  const service = inUrl ? { name: inUrl, namespace } : clientConfig?.service;
  return {
    configuration: configuration && refTo(configuration),
    failurePolicy,
    removed: !configuration && lists.every(({ complete }) => complete),
    service: service && { kind: 'Service', namespace: service.namespace, name: service.name },
  };
}

function readyEndpoints({ view }: PodContext, { name, namespace }: Ref): number | undefined {
  const slices = view.list('EndpointSlice', { namespace, labels: `kubernetes.io/service-name=${name}` });
  const endpoints = slices.items.flatMap((slice) => slice.endpoints ?? []);
  return slices.complete ? endpoints.filter(({ conditions }) => conditions?.ready !== false).length : undefined;
}

function serviceState(ctx: PodContext, service: Ref): { text: string; broken: boolean } | undefined {
  const { view, pod } = ctx;
  const found = view.get('Service', service.name, service.namespace);
  const ready = readyEndpoints(ctx, service);
  const name = `Its Service ${qualifiedName(service)}`;
  if (found.state === 'absent') return { text: `${name} does not exist.`, broken: true };
  if (ready === undefined) return undefined;
  if (ready > 0) return { text: `${name} has ${plural(ready, 'ready endpoint')}.`, broken: false };
  const matchLabels = found.value?.spec.selector;
  const isOwn =
    service.namespace === pod.metadata.namespace && matchLabels && selects({ matchLabels }, pod.metadata.labels);
  const deadlock = isOwn ? ' It is served by the very pods that it keeps from being created.' : '';
  return { text: `${name} has no ready endpoint.${deadlock}`, broken: true };
}

const ignoreFailures = (name: string, configuration: NonNullable<Webhook['configuration']>): FixPlan =>
  fix(
    'cluster',
    'Let pods through unchecked while the webhook is down',
    patchObject('Ignore its failures', configuration, { webhooks: [{ name, failurePolicy: 'Ignore' }] }),
    resync,
    manual('Set its failurePolicy back to Fail once it answers again.'),
  );

export default defineCause({
  code: 'create/webhook',
  title: 'An admission webhook refuses the pod, or cannot be reached.',
  explain:
    'A webhook that denies a pod gives its own reason. One that cannot be reached refuses every pod that it covers, ' +
    'unless its failurePolicy is Ignore: its pods are down, its certificate has expired, a firewall stands between ' +
    'it and the API server, or it was uninstalled and its configuration stayed behind. A webhook that covers its own ' +
    'namespace can block the pods that serve it.',
  details: {
    webhook: "The webhook's name.",
    down: 'True if it could not be asked, false if it said no.',
    service: 'The Service behind it, as NAMESPACE/NAME.',
  },
  stage: 'creation',
  detect(ctx) {
    const rejection = rejectionBy(ctx, 'create/webhook');
    if (!rejection) return undefined;
    const { webhook: name = '', denied } = rejection.groups;
    const { configuration, failurePolicy, removed, service } = findWebhook(ctx, name, rejection.line);
    const common = {
      explains: rejection,
      details: { webhook: name, down: !denied, service: service && qualifiedName(service) },
      culprits: [configuration ?? [], denied ? [] : (service ?? [])].flat(),
    };
    if (denied)
      return {
        ...common,
        summary: `The admission webhook ${name} denies its pods.`,
        evidence: [quoteError(rejection)],
        fixes: [
          fix('namespace', `Change ${ownerNoun(ctx)} as the webhook's message asks`),
          fix('cluster', 'Exempt it', manual(`Add an exception to the rules of ${name}.`), resync),
        ],
      };

    const { row, groups } = matchError(ctx, WEBHOOK_FAILURES, rejection);
    if (removed) return resolved(`The webhook ${name} has been removed.`);
    if (failurePolicy === 'Ignore') return resolved(`Failures of the webhook ${name} are ignored now.`);
    if (groups.noBackend && service && readyEndpoints(ctx, service))
      return resolved(`The webhook ${name} has ready endpoints again.`);
    const state = service && serviceState(ctx, service);
    const failure = state?.broken ? undefined : row;
    const server = service ? `the Service ${qualifiedName(service)}` : "the webhook's server";
    const namespace = service?.namespace;
    const look = namespace ? [getObjects('Look at its pods', { resource: 'pods', namespace })] : [];
    return {
      ...common,
      summary: `Its pods cannot be created without the admission webhook ${name}, and ${failure?.meaning ?? 'that is down'}.`,
      blockedBy: [`webhook ${name}`],
      evidence: [quoteError(rejection), ...(state ? [observed('endpointslices', state.text)] : [])],
      fixes: [
        fix('cluster', `${failure?.advice[1] ?? 'Bring back the pods behind'} ${server}`, ...look),
        ...(configuration ? [ignoreFailures(name, configuration)] : []),
      ],
    };
  },
});
