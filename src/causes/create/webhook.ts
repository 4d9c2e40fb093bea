import type { ObjectOf } from '../../kube/kinds';
import { selects } from '../../kube/selectors';
import { rowFor } from '../../messages/legacy';
import { captured } from '../../messages/match';
import type { Fix } from '../../model/report';
import {
  observed,
  ownerNoun,
  plural,
  qualifiedName,
  refTo,
  type Detection,
  type PodContext,
  type Ref,
} from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyResync } from '../legacy/change-pod';
import { quoted, type Gate } from './gate';

const KINDS = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'] as const;
type Configuration = ObjectOf<(typeof KINDS)[number]>;

interface Webhook {
  name: string;
  /** It could not be asked, as opposed to having said no. */
  down: boolean;
  configuration?: Configuration;
  failurePolicy?: string;
  /** Both lists were read, and neither has it. */
  removed: boolean;
  service?: Ref;
}

function webhookIn({ view }: PodContext, said: string): Webhook {
  const name = captured(/webhook "([^"]+)"/, said) ?? '';
  const lists = KINDS.map((kind) => view.optional.list(kind));
  const isNamed = (one: { name: string }): boolean => one.name === name;
  const configuration = lists.flatMap(({ items }) => items).find(({ webhooks }) => webhooks?.some(isNamed));
  const { clientConfig, failurePolicy } = configuration?.webhooks?.find(isNamed) ?? {};
  const [, inUrl, namespace] = /https:\/\/([\w-]+)\.([\w-]+)\.svc\b/.exec(said) ?? [];
  const service = inUrl ? { name: inUrl, namespace } : clientConfig?.service;
  return {
    name,
    down: !/admission webhook "[^"]+" denied/.test(said),
    configuration,
    failurePolicy,
    // Managed clusters hide some of their own webhooks, but those only ever deny.
    removed: !configuration && lists.every(({ complete }) => complete),
    service: service && { kind: 'Service', namespace: service.namespace, name: service.name },
  };
}

function readyEndpoints({ view }: PodContext, { name, namespace }: Ref): number | undefined {
  const slices = view.list('EndpointSlice', { namespace, labels: `kubernetes.io/service-name=${name}` });
  const endpoints = slices.items.flatMap((slice) => slice.endpoints ?? []);
  return slices.complete ? endpoints.filter(({ conditions }) => conditions?.ready !== false).length : undefined;
}

const NO_BACKEND = /no endpoints available|service "[^"]+" not found/;
const FAILURES = [
  { when: /x509|tls: /, why: 'its certificate is not accepted', mend: 'Renew the certificate or the caBundle of' },
  {
    when: /deadline exceeded|timeout|timed out/i,
    why: 'that does not answer in time',
    mend: 'Check the pods of, and any firewall or NetworkPolicy between the API server and,',
  },
];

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

function bypass(ctx: PodContext, { name, configuration }: Webhook): Fix[] {
  if (!configuration) return [];
  const patch = JSON.stringify({ webhooks: [{ name, failurePolicy: 'Ignore' }] });
  return [
    legacyAdvise(
      'cluster',
      'Let pods through unchecked while the webhook is down',
      { description: 'Ignore its failures', command: ctx.cli.on('patch', configuration, '-p', patch) },
      ...legacyResync(ctx),
      { description: 'Set its failurePolicy back to Fail once it answers again.' },
    ),
  ];
}

function unreachable(ctx: PodContext, hook: Webhook, said: string): Pick<Detection, 'summary' | 'evidence' | 'fixes'> {
  const { name, service } = hook;
  const state = service && serviceState(ctx, service);
  const failure = state?.broken ? undefined : rowFor(FAILURES, said);
  const behind = service ? `the Service ${qualifiedName(service)}` : "the webhook's server";
  const look = service?.namespace
    ? [{ description: 'Look at its pods', command: ctx.cli.command('get', 'pods', '-n', service.namespace) }]
    : [];
  return {
    summary: `Its pods cannot be created without the admission webhook ${name}, and ${failure?.why ?? 'that is down'}.`,
    evidence: [...quoted(ctx, said), ...(state ? [observed('endpointslices', state.text)] : [])],
    fixes: [
      legacyAdvise('cluster', `${failure?.mend ?? 'Bring back the pods behind'} ${behind}`, ...look),
      ...bypass(ctx, hook),
    ],
  };
}

export const webhook: Gate = {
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
  refuses: /admission webhook "|failed calling (admission )?webhook/,
  mended(subject, said) {
    const { name, down, removed, failurePolicy, service } = webhookIn(subject, said);
    if (!down) return undefined;
    if (removed) return `The webhook ${name} has been removed.`;
    if (failurePolicy === 'Ignore') return `Failures of the webhook ${name} are ignored now.`;
    const isBack = service && NO_BACKEND.test(said) && readyEndpoints(subject, service);
    return isBack ? `The webhook ${name} has ready endpoints again.` : undefined;
  },
  detect(subject, said) {
    if (said === undefined) return undefined;
    const hook = webhookIn(subject, said);
    const { name, down, configuration, service } = hook;
    const common = {
      details: { webhook: name, down, service: service && qualifiedName(service) },
      culprits: [...(configuration ? [refTo(configuration)] : []), ...(down && service ? [service] : [])],
    };
    if (down) return { ...common, fault: `webhook ${name}`, ...unreachable(subject, hook, said) };
    return {
      ...common,
      summary: `The admission webhook ${name} denies its pods.`,
      evidence: quoted(subject, said),
      fixes: [
        legacyAdvise('namespace', `Change ${ownerNoun(subject)} as the webhook's message asks`),
        legacyAdvise(
          'cluster',
          'Exempt it',
          { description: `Add an exception to the rules of ${name}.` },
          ...legacyResync(subject),
        ),
      ],
    };
  },
};
