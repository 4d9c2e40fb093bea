import { rejectionBy } from '../../facts/rejection';
import { isDeployer, isTerminating, quotaFieldOf } from '../../kube';
import { defineCause, fix, listed, observed, quoteError, resolved, retryCreate, secondary } from '../authoring';
import type { Detection, PodContext } from '../authoring';
import { consumersOf } from './shared/consumers';
import { consumerEvidence, figures, originOf, shortBy, shortfallEvidence } from './shared/exceeded-evidence';
import { askForLess, freesRoom, raiseQuota, replaceWithoutSurge, stopAnother } from './shared/exceeded-fixes';
import { podsThatFit, exceededQuotasOf, type ExceededQuota } from './shared/exceeded-quotas';

function summaryOf({ pod, missing, predicted }: PodContext, exceeded: ExceededQuota, isRollout: boolean): string {
  const { quota, shortfalls, fitting } = exceeded;
  const resources = shortfalls.filter((one) => podsThatFit(one) === fitting).map(({ resource }) => resource);
  const excess = `would exceed ${listed(resources, 3)} in ${quota.noun}`;
  if (isRollout) return `The rollout needs a new pod beside the old ones, which ${excess}.`;
  if (fitting > 0) return `Only ${fitting} of its ${missing} new pods would fit: more ${excess}.`;
  if (isDeployer(pod)) return `The deployer pod ${pod.metadata.name} cannot be created: it ${excess}.`;
  if (missing > 1) return `${missing} of its pods cannot be created: they ${excess}.`;
  return `Its ${predicted ? '' : 'next '}pod cannot be created: it ${excess}.`;
}

function explainExceeded(ctx: PodContext, exceeded: ExceededQuota): Detection | [] {
  const { missing, createError, plannedRollout } = ctx;
  const { quota, shortfalls, isReported, onlySurgePodExceeds = false, templateFits } = exceeded;
  const [first] = shortfalls;
  if (!first) return [];
  const consumers = consumersOf(ctx, quota, first.resource);
  const others = consumers.filter(({ revision }) => revision !== 'new').map(({ ref }) => ref);
  const leaving = consumers.flatMap(({ pods }) => pods).filter(isTerminating);
  const old =
    plannedRollout?.replaces ?? consumers.filter(({ revision }) => revision === 'old').flatMap(({ pods }) => pods);
  const staying = old.filter((pod) => !isTerminating(pod));
  const maxSurgeZeroFixes = plannedRollout && !onlySurgePodExceeds ? [] : replaceWithoutSurge(ctx, exceeded, staying);

  const origin = originOf(ctx, first);
  const rejectedPodAskedMore = templateFits === true && shortfalls.some(({ resource }) => quotaFieldOf(resource));
  const mayBeResolved = rejectedPodAskedMore && origin.length > 0;
  const whyMore = `a webhook adds to it${mayBeResolved ? ', or a default was lowered since' : ''}`;
  const mismatch = observed('pod template', `The template asks for less than the refused pod did: ${whyMore}.`);
  const explains = isReported ? createError : undefined;
  const resources = shortfalls.map((one) => ({ ...figures(one), shortfall: shortBy(one, exceeded.count) }));
  return {
    summary: summaryOf(ctx, exceeded, onlySurgePodExceeds || maxSurgeZeroFixes.length > 0),
    explains,
    confidence: mayBeResolved ? 'likely' : 'confirmed',
    state: !plannedRollout && leaving.length > 0 && freesRoom(exceeded, leaving, 1) ? 'waiting' : 'blocking',
    blockedBy: [quota.ref],
    details: { quota: quota.ref.name, missingPods: missing, resources },
    culprits: [...others.slice(0, 5), quota.ref],
    evidence: [
      shortfallEvidence(exceeded),
      ...(rejectedPodAskedMore ? [mismatch] : origin),
      ...consumerEvidence(quota, first.resource, consumers),
      ...(explains ? [secondary(quoteError(explains))] : []),
    ],
    fixes: [
      ...(mayBeResolved ? [fix('namespace', 'Make it try again, if a default was lowered', retryCreate)] : []),
      ...maxSurgeZeroFixes,
      ...askForLess(ctx, exceeded),
      ...stopAnother(ctx, exceeded, consumers),
      raiseQuota(exceeded),
    ],
  };
}

export default defineCause({
  code: 'quota/exceeded',
  stage: 'creation',
  title: 'A quota has no room for the pod.',
  explain:
    'The API server rejects a pod that would take a ResourceQuota or an OpenShift ClusterResourceQuota over its ' +
    "limit, so the error is only on the controller. The finding needs no event: it uses the quota's present figures, " +
    'with scopes and LimitRange defaults.\n\nA rolling update needs room for one more pod, unless `maxSurge` is 0. The ' +
    'controller can back off for many minutes, so each fix ends by making it try again.',
  details: {
    quota: "The quota's name.",
    missingPods: 'How many pods are yet to be created.',
    resources:
      'For each resource that is short: resource, need (of one pod), used, hard, and shortfall (for all missing pods).',
  },
  detect(ctx, code) {
    const detections = exceededQuotasOf(ctx).flatMap((exceeded) => explainExceeded(ctx, exceeded));
    const name = rejectionBy(ctx, code)?.groups.quota;
    const hasRoom = name !== undefined && !detections.some(({ explains }) => explains);
    return hasRoom ? [resolved(`Quota ${name} has room for the pod now.`), ...detections] : detections;
  },
});
