import { isInScope, scopesOf } from '../../kube';
import { defineCause, editTemplate, fix, listed, manual, quoteError, resolved, resync } from '../authoring';
import { createInNamespace, quotaError, quotasOf } from './shared/quotas';

export default defineCause({
  code: 'quota/scope',
  stage: 'creation',
  title: 'The cluster admits such a pod only where a quota covers it, and none does.',
  explain:
    "The API server's `limitedResources` setting can reserve a priority class, or a resource, for namespaces that " +
    'have a quota for it. GKE does so for `system-node-critical` and `system-cluster-critical`. Add such a quota, or ' +
    'use another priority class.',
  details: { priorityClasses: 'The reserved priority classes.' },
  detect(ctx) {
    const { pod } = ctx;
    const error = quotaError(ctx, 'quota/scope');
    if (!error) return undefined;
    const { scopes = '', resource } = error.groups;
    const isCovered = quotasOf(ctx).items.some(({ spec, hard }) =>
      resource
        ? hard.has(resource)
        : !pod.partial && isInScope(spec, pod) && scopesOf(spec).some(({ scopeName }) => scopes.includes(scopeName)),
    );
    if (isCovered) return resolved('A quota covers the pod now.');

    const classes = /PriorityClass In \[([^[\]]*)\]/.exec(scopes)?.[1]?.split(' ');
    const scope = classes
      ? { scopeName: 'PriorityClass', operator: 'In', values: classes }
      : { scopeName: /\w+/.exec(scopes)?.[0], operator: 'Exists' };
    const spec = { hard: { pods: '100' }, scopeSelector: { matchExpressions: [scope] } };
    const create = resource
      ? manual(`Create a ResourceQuota with a hard limit for ${resource}`)
      : createInNamespace(ctx, 'Create the quota', 'ResourceQuota', 'limited-pods', spec);
    const what = classes ? `the priority class ${listed(classes, 3, 'or')}` : (resource ?? `the scope ${scopes}`);
    return {
      summary: `Pods with ${what} need a quota that covers them, and ${pod.metadata.namespace ?? 'the namespace'} has none.`,
      explains: error,
      details: { priorityClasses: classes ?? [] },
      evidence: [quoteError(error)],
      fixes: [
        ...(classes ? [editTemplate('Run it without that priority class', { spec: { priorityClassName: null } })] : []),
        fix('cluster', 'Add a quota that covers it', create, resync),
      ],
    };
  },
});
