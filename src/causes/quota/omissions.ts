import { withDefaults } from '../../admission/defaults';
import { prune } from '../../kube/kinds';
import type { Resources } from '../../kube/objects/pod';
import { formatQuantity, parseQuantity, parseResources, roundDown, type ResourceList } from '../../kube/quantity';
import { fieldOf, isInScope, unspecified } from '../../kube/quota';
import { allContainers } from '../../kube/requests';
import type { PodContext } from '../authoring';
import { quotaNamed, quotasOver, type Quota } from './quotas';
import { unspecifiedIn, type Unspecified } from './refusal';

/** The requests and limits that one quota counts and the pod does not set. */
export interface Omission {
  quota: Quota;
  lacking: Unspecified['lacking'];
  /** The API server named this quota. */
  said: boolean;
}

/** Webhooks add containers, so a template that lacks nothing does not make the refusal stale by itself. */
function isStale({ view, pod }: PodContext, { quota: name, lacking }: Unspecified): boolean {
  const quotas = quotasOver(view, pod);
  const quota = quotas.items.find(({ ref }) => ref.name === name);
  const resources = [...lacking.keys()].filter((resource) => !quota || quota.hard.has(resource));
  if (quota ? resources.length === 0 : quotas.complete) return true;
  const bare = prune('Pod', { spec: { containers: [{ name: 'bare' }] } });
  const ranges = view.list('LimitRange', { namespace: pod.metadata.namespace }).items;
  if (unspecified(resources, { ...bare, spec: withDefaults(bare.spec, ranges) }).size === 0) return true;
  const [named, known] = [[...lacking.values()].flat(), allContainers(pod.spec).map((container) => container.name)];
  return (
    !pod.partial &&
    named.length > 0 &&
    named.every((one) => known.includes(one)) &&
    unspecified(resources, pod).size === 0
  );
}

export function omissionsOf(ctx: PodContext): Omission[] {
  const { view, pod, createError, missing } = ctx;
  const quotas = quotasOver(view, pod);
  const told = unspecifiedIn(createError);
  const said = told && !isStale(ctx, told) ? told : undefined;
  const canDerive =
    missing > 0 && !pod.partial && view.list('LimitRange', { namespace: pod.metadata.namespace }).complete;
  const derived = (canDerive ? quotas.items : [])
    .filter(({ spec }) => isInScope(spec, pod))
    .map((quota) => ({ quota, lacking: unspecified(quota.hard.keys(), pod), said: false }))
    .filter(({ quota, lacking }) => lacking.size > 0 && quota.ref.name !== said?.quota);
  if (!said) return derived;
  // An older message names no container, and the template then tells.
  const own = unspecified(said.lacking.keys(), pod);
  const lacking = new Map(
    [...said.lacking].map(([resource, names]) => [resource, names.length > 0 ? names : (own.get(resource) ?? [])]),
  );
  return [{ quota: quotaNamed(quotas, said.quota, pod), lacking, said: true }, ...derived];
}

const USUAL = { 'requests.cpu': '100m', 'limits.cpu': '500m', 'requests.memory': '128Mi', 'limits.memory': '512Mi' };

/** Modest values for one container, or for any, with which all the missing pods fit into every quota. */
export function startingValues({ pod, missing }: PodContext, omissions: Omission[], container?: string): Resources {
  const shares = BigInt(Math.max(1, missing) * Math.max(1, pod.spec.containers.length));
  const chosen: ResourceList = new Map();
  for (const { quota, lacking } of omissions) {
    for (const [name, containers] of lacking) {
      const field = fieldOf(name);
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
    const { side = 'requests', resource = '' } = fieldOf(key) ?? {};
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
