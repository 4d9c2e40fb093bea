import { isInScope, scopesOf } from '../../kube/quota';
import type { Fix } from '../../model/report';
import { defineCause, listed, quoteError, type PodContext } from '../authoring';
import { legacyChangePod, legacyResync } from '../legacy/change-pod';
import { createBeside, quotaNamed, quotasOver, titleOf } from './quotas';

export const UNCOUNTED = /status unknown for quota: ([^\s,]+)(?:, resources: (\S+))?/i;
export const UNCOVERED = /insufficient quota to (?:match these scopes: (.*)|consume: (\S+))/;

export const quotaNotReady = defineCause({
  code: 'quota/not-ready',
  stage: 'creation',
  title: "A quota's usage has not been computed yet.",
  explain:
    'The API server refuses pods while a quota has a hard limit with no `status.used` beside it. For a new quota that ' +
    'takes a moment. If it lasts, the quota controller in kube-controller-manager is down, or is stalled by an ' +
    'aggregated API that does not answer.',
  details: { quota: "The quota's name." },
  detect(subject) {
    const { view, cli, pod, createError } = subject;
    const [, name, resources] = UNCOUNTED.exec(createError?.text ?? '') ?? [];
    if (!createError || name === undefined) return undefined;
    const quotas = quotasOver(view, pod);
    const quota = quotaNamed(quotas, name, pod);
    const uncounted = resources?.split(',') ?? [...quota.hard.keys()];
    if (
      quotas.items.includes(quota)
        ? uncounted.every((one) => quota.used.has(one) || !quota.hard.has(one))
        : quotas.complete
    )
      return undefined;
    const steps = [
      { description: 'Look for an API that is not available', command: cli.command('get', 'apiservices') },
      { description: 'Mend or remove it, and check that kube-controller-manager runs' },
      ...legacyResync(subject),
    ];
    return {
      summary: `The usage of ${titleOf(quota)} has not been computed, and until it is no pod is admitted.`,
      details: { quota: name },
      culprits: [quota.ref],
      evidence: [quoteError(createError)],
      fixes: [
        {
          summary: 'Get the quota controller working, if this lasts more than a minute',
          access: 'cluster',
          disruptive: false,
          steps,
        },
      ],
    };
  },
});

function addCoveringQuota(ctx: PodContext, classes: string[], scopes = '', resource?: string): Fix {
  const scope =
    classes.length > 0
      ? { scopeName: 'PriorityClass', operator: 'In', values: classes }
      : { scopeName: /\w+/.exec(scopes)?.[0], operator: 'Exists' };
  const spec = { hard: { pods: '100' }, scopeSelector: { matchExpressions: [scope] } };
  const create = resource
    ? { description: `Create a ResourceQuota with a hard limit for ${resource}` }
    : { description: 'Create the quota', command: createBeside(ctx, 'ResourceQuota', 'limited-pods', spec) };
  return {
    summary: 'Add a quota that covers it',
    access: 'cluster',
    disruptive: false,
    steps: [create, ...legacyResync(ctx)],
  };
}

export const quotaScope = defineCause({
  code: 'quota/scope',
  stage: 'creation',
  title: 'The cluster admits such a pod only where a quota covers it, and none does.',
  explain:
    "The API server's `limitedResources` setting can reserve a priority class, or a resource, for namespaces that " +
    'have a quota for it. GKE does so for `system-node-critical` and `system-cluster-critical`. Add such a quota, or ' +
    'use another priority class.',
  details: { priorityClasses: 'The reserved priority classes.' },
  detect(subject) {
    const { view, pod, createError } = subject;
    const [matched, scopes, resource] = UNCOVERED.exec(createError?.text ?? '') ?? [];
    if (!createError || matched === undefined) return undefined;
    const covers = quotasOver(view, pod).items.some(({ spec, hard }) =>
      resource
        ? hard.has(resource)
        : !pod.partial && isInScope(spec, pod) && scopesOf(spec).some(({ scopeName }) => scopes?.includes(scopeName)),
    );
    if (covers) return undefined;
    const classes = /PriorityClass In \[([^[\]]*)\]/.exec(scopes ?? '')?.[1]?.split(' ') ?? [];
    const what =
      classes.length > 0 ? `the priority class ${listed(classes, 3, 'or')}` : (resource ?? `the scope ${scopes ?? ''}`);
    const drop =
      classes.length > 0
        ? [legacyChangePod(subject, 'Run it without that priority class', { spec: { priorityClassName: null } })]
        : [];
    return {
      summary: `Pods with ${what} need a quota that covers them, and ${pod.metadata.namespace ?? 'the namespace'} has none.`,
      details: { priorityClasses: classes },
      evidence: [quoteError(createError)],
      fixes: [...drop, addCoveringQuota(subject, classes, scopes, resource)],
    };
  },
});
