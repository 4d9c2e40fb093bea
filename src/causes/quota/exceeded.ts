import { allContainers, formatQuantity, isDeployer, isTerminating, quotaFieldOf, scopesOf } from '../../kube';
import {
  capitalised,
  defineCause,
  editableSpec,
  fix,
  listed,
  observed,
  quoteError,
  resolved,
  resync,
  secondary,
  typedName,
} from '../authoring';
import type { Detection, Evidence, PodContext } from '../authoring';
import { askForLess, freesRoom, raiseQuota, replaceWithoutSurge, stopAnother } from './shared/exceeded-fixes';
import { quotaUsersOf, type Holder } from './shared/holders';
import { quotaError, titleOf } from './shared/quotas';
import { roomIn, shortagesOf, type Shortage, type Shortfall } from './shared/shortage';

function figures({ resource, need, used, hard }: Shortfall, count: number): Record<string, string> {
  const format = (amount: bigint): string => formatQuantity(amount, resource);
  return {
    resource,
    need: format(need),
    used: format(used),
    hard: format(hard),
    shortfall: format(used + need * BigInt(count) - hard),
  };
}

function shortfallEvidence({ quota, shortfalls }: Shortage, count: number): Evidence {
  const scopes = scopesOf(quota.spec).map(({ scopeName, operator, values }) =>
    values ? `${scopeName} ${operator} ${values.join()}` : scopeName,
  );
  const rows = shortfalls.map((one) => {
    const { shortfall: forNext = '', ...amounts } = figures(one, 1);
    return [
      ...Object.values(amounts),
      roomIn(one) > 0 ? '' : forNext,
      count > 1 ? (figures(one, count).shortfall ?? '') : '',
    ];
  });
  return {
    source: typedName(quota.ref),
    text: `${capitalised(titleOf(quota))}${scopes.length > 0 ? `, whose scope is ${listed(scopes)}` : ''}:`,
    table: { head: ['RESOURCE', 'POD NEEDS', 'USED', 'HARD', 'SHORT BY', `SHORT FOR ALL ${count}`], rows },
  };
}

function summaryOf(
  { pod, missing, predicted }: PodContext,
  { quota, shortfalls, room }: Shortage,
  isRollout: boolean,
): string {
  const resources = shortfalls.filter((one) => roomIn(one) === room).map(({ resource }) => resource);
  const excess = `would exceed ${listed(resources, 3)} in ${titleOf(quota)}`;
  if (isRollout) return `The rollout needs a new pod beside the old ones, which ${excess}.`;
  if (room > 0) return `Only ${room} of its ${missing} new pods would fit: more ${excess}.`;
  if (isDeployer(pod)) return `The deployer pod ${pod.metadata.name} cannot be created: it ${excess}.`;
  if (missing > 1) return `${missing} of its pods cannot be created: they ${excess}.`;
  return `Its ${predicted ? '' : 'next '}pod cannot be created: it ${excess}.`;
}

function holderEvidence({ quota }: Shortage, resource: string, holders: Holder[]): Evidence[] {
  const source = typedName(quota.ref);
  const notes = { new: 'its own pods', old: 'its old pods' };
  const rows = holders.map(({ ref, pods, amount, revision }) => [
    typedName(ref),
    String(pods.length),
    formatQuantity(amount, resource),
    pods.every(isTerminating) ? 'terminating' : revision ? notes[revision] : '',
  ]);
  const shares = (quota.namespaces ?? []).map(({ namespace, used }) => [
    namespace,
    formatQuantity(used.get(resource) ?? 0n, resource),
  ]);
  return [
    ...(shares.length > 0
      ? [{ source, text: 'Projects share this quota:', table: { head: ['PROJECT', 'USES'], rows: shares } }]
      : []),
    ...(rows.length > 0
      ? [{ source: 'pods', text: `What uses its ${resource}:`, table: { head: ['WHO', 'PODS', 'USES', ''], rows } }]
      : []),
  ];
}

/** Says so where the amount is not in the manifest that the user knows. */
function originOf(ctx: PodContext, shortfall: Shortfall): Evidence[] {
  const { pod, view } = ctx;
  const { side, resource } = quotaFieldOf(shortfall.resource) ?? {};
  if (!side || !resource || pod.partial) return [];
  const deployerNote = 'A deployer pod takes its resources from spec.strategy.resources, or else from a LimitRange.';
  if (isDeployer(pod)) return [observed('deployer pod', deployerNote)];
  const isUnset = allContainers(editableSpec(ctx)).some(
    ({ resources }) => !resources?.[side]?.[resource] && !resources?.limits?.[resource],
  );
  const range = view
    .list('LimitRange', { namespace: pod.metadata.namespace })
    .items.find(({ spec }) => spec.limits?.some((one) => one.default?.[resource] ?? one.defaultRequest?.[resource]))
    ?.metadata.name;
  if (!isUnset || !range) return [];
  return [observed(`limitrange/${range}`, `Its ${shortfall.resource} is a default from LimitRange ${range}.`)];
}

function explainShortage(ctx: PodContext, shortage: Shortage): Detection | [] {
  const { missing, createError, rollout } = ctx;
  const { quota, shortfalls, isReported, surge = false, ownFits } = shortage;
  const [first] = shortfalls;
  if (!first) return [];
  const holders = quotaUsersOf(ctx, quota, first.resource);
  const others = holders.filter(({ revision }) => revision !== 'new').map(({ ref }) => ref);
  const leaving = holders.flatMap(({ pods }) => pods).filter(isTerminating);
  const old = rollout?.replaces ?? holders.filter(({ revision }) => revision === 'old').flatMap(({ pods }) => pods);
  const staying = old.filter((pod) => !isTerminating(pod));
  const noSurge = rollout && !surge ? [] : replaceWithoutSurge(ctx, shortage, staying);

  const origin = originOf(ctx, first);
  const asksLess = ownFits === true && shortfalls.some(({ resource }) => quotaFieldOf(resource));
  const mayBeResolved = asksLess && origin.length > 0;
  const whyMore = `a webhook adds to it${mayBeResolved ? ', or a default was lowered since' : ''}`;
  const mismatch = observed('pod template', `The template asks for less than the refused pod did: ${whyMore}.`);
  const explains = isReported ? createError : undefined;
  const count = surge ? 1 : missing;
  return {
    summary: summaryOf(ctx, shortage, surge || noSurge.length > 0),
    explains,
    confidence: mayBeResolved ? 'likely' : 'confirmed',
    state: !rollout && leaving.length > 0 && freesRoom(shortage, leaving, 1) ? 'waiting' : 'blocking',
    blockedBy: [quota.ref],
    details: { quota: quota.ref.name, missingPods: missing, resources: shortfalls.map((one) => figures(one, count)) },
    culprits: [...others.slice(0, 5), quota.ref],
    evidence: [
      shortfallEvidence(shortage, count),
      ...(asksLess ? [mismatch] : origin),
      ...holderEvidence(shortage, first.resource, holders),
      ...(explains ? [secondary(quoteError(explains))] : []),
    ],
    fixes: [
      ...(mayBeResolved ? [fix('namespace', 'Make it try again, if a default was lowered', resync)] : []),
      ...noSurge,
      ...askForLess(ctx, shortage),
      ...stopAnother(ctx, shortage, holders),
      raiseQuota(ctx, shortage),
    ],
  };
}

export default defineCause({
  code: 'quota/exceeded',
  stage: 'creation',
  title: 'A quota has no room for the pod.',
  explain:
    'The API server refuses a pod that would take a ResourceQuota, or an OpenShift ClusterResourceQuota, over its ' +
    "hard limit. The pod then never exists, and the error is only on its controller. The finding uses the quota's " +
    'present figures, so it needs no event, and counts LimitRange defaults and scopes as the API server does.\n\n' +
    'A rolling update needs room for a new pod beside the old ones, unless `maxSurge` is 0. After a quota is raised ' +
    'the controller can wait many minutes before it tries again, which is why each fix ends by prodding it.',
  details: {
    quota: "The quota's name.",
    missingPods: 'How many pods are yet to be created.',
    resources:
      'For each resource that is short: resource, need (of one pod), used, hard, and shortfall (for all missing pods).',
  },
  detect(ctx) {
    const detections = shortagesOf(ctx).flatMap((shortage) => explainShortage(ctx, shortage));
    const name = quotaError(ctx, 'quota/exceeded')?.groups.quota;
    const hasRoom = name !== undefined && !detections.some(({ explains }) => explains);
    return hasRoom ? [resolved(`Quota ${name} has room for the pod now.`), ...detections] : detections;
  },
});
