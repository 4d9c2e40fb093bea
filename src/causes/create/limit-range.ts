import { boundsOf, itemsOf, nearestAllowed, violationsOf, type Violation } from '../../admission/limit-ranger';
import { rejectionBy, type Rejection } from '../../facts/rejection';
import { allContainers, groupBy, isDeployer, parseQuantity, parseResources } from '../../kube';
import type { LimitRange, Resources } from '../../kube';
import {
  capitalised,
  defineCause,
  describeObjects,
  editContainers,
  fix,
  listed,
  manual,
  observed,
  quoteError,
  refTo,
  resolved,
  resync,
  typedName,
} from '../authoring';
import type { FixPlan, PodContext } from '../authoring';

const BOUND =
  /(?:(minimum|maximum) (\S{1,320}) usage|(?<![\w./-])([\w./-]{1,320}) max limit to request ratio) per (\w+) is ([\d.]*\d[a-zA-Z]*)/g;

/** The LimitRanges that still have a bound which the rejection quotes, or a default limit below the quoted request. */
function rangesQuoted(ranges: readonly LimitRange[], { line, groups }: Rejection): LimitRange[] {
  const bounds = [...line.matchAll(BOUND)].flatMap(([, side, resource, ofRatio = '', type = '', amount]) =>
    itemsOf(ranges, type).filter((item) => {
      const { min, max, ratio } = boundsOf(item, resource ?? ofRatio);
      return (side === 'minimum' ? min : side ? max : ratio) === parseQuantity(amount);
    }),
  );
  const defaults = itemsOf(ranges, 'Container').filter((item) => {
    const { defaultLimit } = boundsOf(item, groups.resource ?? '');
    return defaultLimit !== undefined && defaultLimit < (parseQuantity(groups.request) ?? 0n);
  });
  return [...bounds, ...defaults].map(({ range }) => range);
}

/** A request above a limit that no container of the template asks for was injected, and is no LimitRange's doing. */
const isInjectedRequest = ({ pod }: PodContext, { groups: { request, resource } }: Rejection): boolean =>
  resource !== undefined &&
  allContainers(pod.spec).every(
    (one) => parseResources(one.resources?.requests).get(resource) !== parseQuantity(request),
  );

function fitContainers(ctx: PodContext, violations: Violation[], ranges: readonly LimitRange[]): FixPlan | undefined {
  const changes = [];
  const phrases = [];
  for (const [name, own] of groupBy(violations, ({ container }) => container)) {
    const container = allContainers(ctx.pod.spec).find((one) => one.name === name);
    if (!container) return undefined;
    const resources: Resources = {};
    for (const resource of new Set(own.map((violation) => violation.resource))) {
      const { request, limit } = nearestAllowed(container, resource, ranges) ?? {};
      if (!request) return undefined;
      resources.requests = { ...resources.requests, [resource]: request };
      if (limit) resources.limits = { ...resources.limits, [resource]: limit };
      phrases.push(`${container.name}'s ${resource} request to ${request}${limit ? ` (limit ${limit})` : ''}`);
    }
    changes.push({ name: container.name, resources });
  }
  return changes.length > 0 ? editContainers(ctx, `Set ${listed(phrases, 3)}`, changes) : undefined;
}

const describeViolation = ({ container, text }: Violation): string =>
  `${container ? `container ${container}` : 'the whole pod'} ${text}`;

export default defineCause({
  code: 'create/limit-range',
  title: "A request or limit is outside the namespace's LimitRange.",
  explain:
    'A LimitRange sets the least and the most that a container or pod may ask for, and the defaults for what it ' +
    'leaves out. Its default limit is applied even where that is below the request, and the pod is then refused as ' +
    'invalid with a message that never mentions the LimitRange; an explicit limit mends that.',
  details: { violations: 'Each container and resource that is out of bounds. A bound on the pod has no container.' },
  stage: 'creation',
  detect(ctx) {
    const { view, pod, namespace } = ctx;
    const rejection = rejectionBy(ctx, 'create/limit-range');
    const { items, complete } = view.list('LimitRange', { namespace: pod.metadata.namespace });
    const suspected = violationsOf(pod, items);
    const violations = pod.partial ? [] : suspected;
    const [first, ...others] = violations;
    const quoted = rejection ? rangesQuoted(items, rejection) : [];
    const ranges = [...new Set(first ? violations.map(({ range }) => range) : quoted)];
    if (ranges.length === 0 && (complete || !rejection)) {
      const isResolved = rejection && suspected.length === 0 && !isInjectedRequest(ctx, rejection);
      return isResolved ? resolved("The namespace's LimitRanges allow it now.") : undefined;
    }

    const names = listed(ranges.map(({ metadata }) => metadata.name));
    const isAboveDefault = rejection?.groups.request !== undefined;
    const reported = isAboveDefault
      ? 'a request is above the default limit that it sets'
      : 'a request or limit is out of its bounds';
    const isInjected = !first && names && !pod.partial && !rejection?.line.includes('PersistentVolumeClaim');
    const injected = 'The template is within the bounds, so look for a container that a webhook adds.';
    const where = isDeployer(pod) ? "the DeploymentConfig's spec.strategy.resources" : 'the requests and limits';
    const look = describeObjects('See the bounds', { resource: 'limitranges', namespace });
    return {
      summary: `${names ? `The LimitRange ${names}` : 'A LimitRange'} refuses its pods: ${first ? describeViolation(first) : reported}.`,
      explains: rejection,
      confidence: isAboveDefault && !names ? 'likely' : 'confirmed',
      details: { violations: violations.map(({ container, resource }) => ({ container, resource })) },
      culprits: ranges.map(refTo),
      evidence: [
        rejection
          ? quoteError(rejection)
          : observed('limitranges', `${names} applies to every new pod in ${namespace}.`),
        ...others.map((other) => observed(typedName(refTo(other.range)), `${capitalised(describeViolation(other))}.`)),
        ...(isInjected ? [observed('template', injected)] : []),
      ],
      fixes: [
        fitContainers(ctx, violations, items) ?? fix('namespace', `Set ${where} within the bounds`, look),
        fix('cluster', 'Widen the LimitRange', manual(`Edit ${names || 'it'} in ${namespace}.`), resync),
      ],
    };
  },
});
