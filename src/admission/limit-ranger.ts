import { allContainers, formatQuantity, isBytes, parseResources, podLimits, podRequests, roundUp } from '../kube';
import type { Container, LimitRange, Pod, Quantity, ResourceList } from '../kube';

type Item = NonNullable<LimitRange['spec']['limits']>[number];

export interface Violation {
  range: LimitRange;
  resource: string;
  /** Undefined where the bound is on the whole pod. */
  container?: string;
  /** What is wrong, as the end of a sentence about the container or the pod. */
  text: string;
}

interface Amounts {
  request?: Quantity;
  limit?: Quantity;
}
interface Bounds {
  min?: Quantity;
  max?: Quantity;
  ratio?: Quantity;
  defaultLimit?: Quantity;
}

export const boundsOf = (item: Item, resource: string): Bounds => ({
  min: parseResources(item.min).get(resource),
  max: parseResources(item.max).get(resource),
  ratio: parseResources(item.maxLimitRequestRatio).get(resource),
  defaultLimit: parseResources({ ...item.max, ...item.default }).get(resource),
});

export const itemsOf = (ranges: readonly LimitRange[], type: string): (Item & { range: LimitRange })[] =>
  ranges.flatMap((range) =>
    (range.spec.limits ?? []).filter((item) => item.type === type).map((item) => ({ ...item, range })),
  );

/** Mirrors minConstraint, maxConstraint and limitRequestRatioConstraint in the LimitRanger plugin. */
function describeViolation(
  resource: string,
  { request, limit }: Amounts,
  { min, max, ratio, defaultLimit }: Bounds,
): string | undefined {
  const show = (quantity: Quantity): string => formatQuantity(quantity, resource);
  const has = (side: string, amount: Quantity | undefined): string =>
    amount === undefined ? `has no ${resource} ${side}` : `has a ${resource} ${side} of ${show(amount)}`;
  if (max !== undefined && request !== undefined && request > max) {
    return `${has('request', request)}, and the maximum is ${show(max)}`;
  }
  if (limit !== undefined && limit === defaultLimit && request !== undefined && request > limit) {
    return `${has('request', request)}, above the default limit of ${show(limit)} that it is given`;
  }
  if (min !== undefined && (request ?? -1n) < min) return `${has('request', request)}, and the minimum is ${show(min)}`;
  if (max !== undefined && (limit === undefined || limit > max)) {
    return `${has('limit', limit)}, and the maximum is ${show(max)}`;
  }
  if (ratio !== undefined && (!request || !limit || limit * 1000n > ratio * request)) {
    return `${has('limit', limit)} and ${has('request', request).slice('has '.length)}, but the limit may be at most ${Number(ratio) / 1000} times the request`;
  }
  return undefined;
}

function violationsOfItem(
  item: Item & { range: LimitRange },
  requests: ResourceList,
  limits: ResourceList,
): Violation[] {
  const resources = Object.keys({ ...item.min, ...item.max, ...item.default, ...item.maxLimitRequestRatio });
  return resources.flatMap((resource) => {
    const bounds = { ...boundsOf(item, resource), ...(item.type === 'Pod' && { defaultLimit: undefined }) };
    const text = describeViolation(resource, { request: requests.get(resource), limit: limits.get(resource) }, bounds);
    return text === undefined ? [] : [{ range: item.range, resource, text }];
  });
}

/** @param pod with the LimitRanges' defaults already in it */
export function violationsOf(pod: Pod, ranges: readonly LimitRange[]): Violation[] {
  const ofContainer = ({ name, resources }: Container): Violation[] =>
    itemsOf(ranges, 'Container')
      .flatMap((item) => violationsOfItem(item, parseResources(resources?.requests), parseResources(resources?.limits)))
      .map((violation) => ({ ...violation, container: name }));
  const withoutOverhead = { ...pod, spec: { ...pod.spec, overhead: undefined } };
  return [
    ...allContainers(pod.spec).flatMap(ofContainer),
    ...itemsOf(ranges, 'Pod').flatMap((item) =>
      violationsOfItem(item, podRequests(withoutOverhead), podLimits(withoutOverhead)),
    ),
  ];
}

/** The request and limit nearest to the container's own that every bound on containers allows. */
export function nearestAllowed(
  { resources }: Container,
  resource: string,
  ranges: readonly LimitRange[],
): { request: string; limit?: string } | undefined {
  let request = parseResources(resources?.requests).get(resource);
  let limit = parseResources(resources?.limits).get(resource);
  for (const { min = 0n, max, ratio } of itemsOf(ranges, 'Container').map((item) => boundsOf(item, resource))) {
    const clamp = (amount: Quantity): Quantity =>
      amount < min ? min : max !== undefined && amount > max ? max : amount;
    if (request === undefined) return undefined;
    request = clamp(request);
    if (limit !== undefined || ratio) limit = clamp(limit !== undefined && limit > request ? limit : request);
    if (ratio && limit && limit * 1000n > ratio * request) request = (limit * 1000n + ratio - 1n) / ratio;
  }
  const show = (amount: Quantity): string => formatQuantity(isBytes(resource) ? roundUp(amount) : amount, resource);
  return request === undefined
    ? undefined
    : { request: show(request), limit: limit === undefined ? undefined : show(limit) };
}
