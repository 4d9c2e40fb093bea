import type { QuotaSpec } from '../../kube/objects/policy';
import { parseResources, type ResourceList } from '../../kube/quantity';
import type { View } from '../../snapshot/view';
import { shellQuote, type CommandLine } from '../../text/command-line';
import { refTo, type Pod, type PodContext, type Ref } from '../authoring';

/** A ResourceQuota, or one of OpenShift's ClusterResourceQuotas, which are enforced alike. */
export interface Quota {
  ref: Ref;
  spec: QuotaSpec;
  hard: ResourceList;
  used: ResourceList;
  /** For a ClusterResourceQuota, what each of its namespaces uses, as far as the user may know. */
  namespaces?: { namespace: string; used: ResourceList }[];
}

export interface Quotas {
  items: Quota[];
  complete: boolean;
}

export function quotasOver(view: View, { metadata: { namespace } }: Pod): Quotas {
  const own = view.list('ResourceQuota', { namespace });
  // Most clusters have no such kind, and answer "forbidden" about it to all but administrators.
  const shared = view.optional.list('AppliedClusterResourceQuota', { namespace });
  const limits = (
    spec: QuotaSpec,
    status: { hard?: Record<string, string>; used?: Record<string, string> },
  ): Omit<Quota, 'ref'> => ({
    spec,
    hard: parseResources(spec.hard ?? status.hard),
    used: parseResources(status.used),
  });
  const items = [
    ...own.items.map((quota) => ({ ref: refTo(quota), ...limits(quota.spec, quota.status) })),
    ...shared.items.map(({ metadata, spec, status }) => ({
      ref: { kind: 'ClusterResourceQuota', name: metadata.name },
      ...limits(spec.quota, status.total),
      namespaces: (status.namespaces ?? []).map((one) => ({
        namespace: one.namespace,
        used: parseResources(one.status.used),
      })),
    })),
  ];
  return { items, complete: own.complete && shared.complete };
}

export const titleOf = ({ ref }: Quota): string =>
  `${ref.kind === 'ResourceQuota' ? 'quota' : 'cluster quota'} ${ref.name}`;

/** The quota that a refusal names: the object where it was read, and otherwise its name alone. */
export function quotaNamed({ items }: Quotas, name: string, { metadata: { namespace } }: Pod): Quota {
  const ref = { kind: 'ResourceQuota', namespace, name };
  return items.find((quota) => quota.ref.name === name) ?? { ref, spec: {}, hard: new Map(), used: new Map() };
}

export function setHard(cli: CommandLine, { ref }: Quota, hard: Record<string, string>): string {
  const spec = ref.kind === 'ResourceQuota' ? { hard } : { quota: { hard } };
  return cli.on('patch', { kind: ref.kind, metadata: ref }, '--type', 'merge', '-p', JSON.stringify({ spec }));
}

/** A command that creates a small object in the pod's namespace. */
export function createBeside({ cli, pod }: PodContext, kind: string, name: string, spec: object): string {
  const manifest = JSON.stringify({ apiVersion: 'v1', kind, metadata: { name }, spec });
  return `echo ${shellQuote(manifest)} | ${cli.command('create', '-n', pod.metadata.namespace ?? 'default', '-f', '-')}`;
}
