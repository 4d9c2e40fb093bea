import { withDefaults } from '../../../admission/defaults';
import {
  allContainers,
  formatQuantity,
  isInScope,
  parseQuantity,
  parseResources,
  prune,
  quotaFieldOf,
  roundDown,
  unspecified,
} from '../../../kube';
import type { ResourceList, Resources } from '../../../kube';
import type { PodContext } from '../../authoring';
import { isGoneOr, quotaNamed, quotasOf, type Quota } from './quotas';

/** The requests and limits that one quota counts and the pod does not set. */
export interface Omission {
  quota: Quota;
  /** For each resource, the containers that lack it. */
  lacking: Map<string, string[]>;
}

/** Reads `limits.cpu for: app,proxy; limits.memory for: app`. Older API servers name no containers. */
function parseFields(fields: string): Omission['lacking'] {
  const words = (list = ''): string[] =>
    list.split(',').flatMap((word) => /[\w.-]*\w/.exec(word.slice(0, 253))?.[0] ?? []);
  const parts = fields.split(';').map((part) => part.split(' for: '));
  return new Map(parts.flatMap(([resources, containers]) => words(resources).map((one) => [one, words(containers)])));
}

/** What the API server reported, unless it no longer holds. */
export function reportedOmission(ctx: PodContext, name: string, fields: string): Omission | undefined {
  const { view, pod } = ctx;
  const lacking = parseFields(fields);
  const countedBy = ({ hard }: Quota): string[] => [...lacking.keys()].filter((resource) => hard.has(resource));
  if (isGoneOr(ctx, name, (quota) => countedBy(quota).length === 0)) return undefined;

  const quota = quotaNamed(ctx, name);
  const resources = quota.hard.size > 0 ? countedBy(quota) : [...lacking.keys()];
  const bare = prune('Pod', { spec: { containers: [{ name: 'bare' }] } });
  const ranges = view.list('LimitRange', { namespace: pod.metadata.namespace }).items;
  if (unspecified(resources, { ...bare, spec: withDefaults(bare.spec, ranges) }).size === 0) return undefined;

  // Webhooks add containers, so a template that lacks nothing counts only if it has every container that is named.
  const own = unspecified(lacking.keys(), pod);
  const [named, known] = [[...lacking.values()].flat(), allContainers(pod.spec).map((container) => container.name)];
  const isAllKnown = !pod.partial && named.length > 0 && named.every((one) => known.includes(one));
  if (isAllKnown && !resources.some((resource) => own.has(resource))) return undefined;
  return {
    quota,
    lacking: named.length > 0 ? lacking : new Map([...lacking].map(([key]) => [key, own.get(key) ?? []])),
  };
}

export function derivedOmissions(ctx: PodContext): Omission[] {
  const { view, pod, missing } = ctx;
  const { items } = quotasOf(ctx);
  if (missing === 0 || pod.partial || !view.list('LimitRange', { namespace: pod.metadata.namespace }).complete)
    return [];
  return items
    .map((quota) => ({ quota, lacking: unspecified(quota.hard.keys(), pod) }))
    .filter(({ quota, lacking }) => lacking.size > 0 && isInScope(quota.spec, pod));
}

const USUAL = { 'requests.cpu': '100m', 'limits.cpu': '500m', 'requests.memory': '128Mi', 'limits.memory': '512Mi' };

/** Modest values for one container, or for any, with which all the missing pods fit into every quota. */
export function startingValues({ pod, missing }: PodContext, omissions: Omission[], container?: string): Resources {
  const shares = BigInt(Math.max(1, missing) * Math.max(1, pod.spec.containers.length));
  const chosen: ResourceList = new Map();
  for (const { quota, lacking } of omissions) {
    for (const [name, containers] of lacking) {
      const field = quotaFieldOf(name);
      if (!field || (container !== undefined && containers.length > 0 && !containers.includes(container))) continue;
      const key = `${field.side}.${field.resource}`;
      const room = roundDown(((quota.hard.get(name) ?? 0n) - (quota.used.get(name) ?? 0n)) / shares, field.resource);
      const usual = chosen.get(key) ?? parseResources(USUAL).get(key) ?? 0n;
      chosen.set(key, room > 0n && room < usual ? room : usual);
    }
  }
  const own = allContainers(pod.spec).filter(({ name }) => name === (container ?? name));
  const resources: Resources = {};
  for (const [key, amount] of chosen) {
    const { side = 'requests', resource = '' } = quotaFieldOf(key) ?? {};
    const requests = own.map((one) =>
      one.resources?.limits?.[resource] ? 0n : (parseQuantity(one.resources?.requests?.[resource]) ?? 0n),
    );
    const [request, limit] = [
      requests.reduce((most, one) => (one > most ? one : most), 0n),
      chosen.get(`limits.${resource}`) ?? amount,
    ];
    const bounded = side === 'limits' ? (request > amount ? request : amount) : limit < amount ? limit : amount;
    resources[side] = { ...resources[side], [resource]: formatQuantity(bounded, resource) };
  }
  return resources;
}
