import { parseResources, type QuotaSpec, type ResourceList } from '../../../kube';
import { refTo, type PodContext, type Ref } from '../../authoring';

/** A ResourceQuota, or one of OpenShift's ClusterResourceQuotas, which are enforced alike. */
export interface Quota {
  ref: Ref & { kind: 'ResourceQuota' | 'ClusterResourceQuota' };
  /** `quota team`, for a sentence. */
  noun: string;
  spec: QuotaSpec;
  hard: ResourceList;
  used: ResourceList;
  /** For a ClusterResourceQuota, what each of its namespaces uses, as far as the user may know. */
  namespaces?: { namespace: string; used: ResourceList }[];
}

type QuotaStatus = Partial<Record<'hard' | 'used', Record<string, string>>>;

function toQuota(ref: Quota['ref'], spec: QuotaSpec, { hard, used }: QuotaStatus): Quota {
  const noun = `${ref.kind === 'ResourceQuota' ? 'quota' : 'cluster quota'} ${ref.name}`;
  return { ref, noun, spec, hard: parseResources(spec.hard ?? hard), used: parseResources(used) };
}

export function quotasOf({ view, pod }: PodContext): { items: Quota[]; complete: boolean } {
  const { namespace } = pod.metadata;
  const own = view.list('ResourceQuota', { namespace });
  // Most clusters have no such kind, and answer "forbidden" about it to all but administrators.
  const shared = view.optional.list('AppliedClusterResourceQuota', { namespace });
  const items = [
    ...own.items.map((quota) => toQuota(refTo(quota), quota.spec, quota.status)),
    ...shared.items.map(({ metadata, spec, status }) => ({
      ...toQuota({ kind: 'ClusterResourceQuota', name: metadata.name }, spec.quota, status.total),
      namespaces: status.namespaces?.map((one) => ({ ...one, used: parseResources(one.status.used) })),
    })),
  ];
  return { items, complete: own.complete && shared.complete };
}

/** The quota that an error names: the object where it was read, and otherwise its name alone. */
export function quotaNamed(ctx: PodContext, name: string): Quota {
  const quota = quotasOf(ctx).items.find(({ ref }) => ref.name === name);
  return quota ?? toQuota({ kind: 'ResourceQuota', namespace: ctx.pod.metadata.namespace, name }, {}, {});
}

/** Whether the named quota was read and passes the test, or is known to be deleted. */
export function quotaIsGoneOrSatisfies(ctx: PodContext, name: string, test: (quota: Quota) => boolean): boolean {
  const { items, complete } = quotasOf(ctx);
  const quota = items.find(({ ref }) => ref.name === name);
  return quota ? test(quota) : complete;
}

export const hasUsageFor = ({ hard, used }: Quota, resources: Iterable<string> = hard.keys()): boolean =>
  [...resources].every((resource) => used.has(resource) || !hard.has(resource));
