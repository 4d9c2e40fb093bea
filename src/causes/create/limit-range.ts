import { boundsOf, itemsOf, nearestAllowed, violationsOf, type Violation } from '../../admission/limit-ranger';
import { groupBy } from '../../kube/group-by';
import type { Resources } from '../../kube/objects/pod';
import type { LimitRange } from '../../kube/objects/policy';
import { isDeployer } from '../../kube/owners';
import { parseQuantity, parseResources } from '../../kube/quantity';
import { allContainers } from '../../kube/requests';
import type { Fix } from '../../model/report';
import type { Listing } from '../../snapshot/view';
import { capitalised, listed, observed, refTo, typedName, type Detection, type PodContext } from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyResync, legacySetResources } from '../legacy/change-pod';
import { quoted, type Gate } from './gate';

const BOUND =
  /(?:(minimum|maximum) (\S{1,320}) usage|(?<![\w./-])([\w./-]{1,320}) max limit to request ratio) per (\w+) is ([\d.]*\d[a-zA-Z]*)/g;
const ABOVE_LIMIT = /Invalid value: "([^"]{1,50})": must be less than or equal to (\S{1,320}) limit/;

const rangesOf = ({ view, pod }: PodContext): Listing<LimitRange> =>
  view.list('LimitRange', { namespace: pod.metadata.namespace });

/** The LimitRanges that still have a bound which the refusal quotes, or a default limit below the quoted request. */
function rangesQuoted(ranges: readonly LimitRange[], said: string): LimitRange[] {
  const bounds = [...said.matchAll(BOUND)].flatMap(([, side, resource, ofRatio = '', type = '', amount]) =>
    itemsOf(ranges, type).filter((item) => {
      const { min, max, ratio } = boundsOf(item, resource ?? ofRatio);
      return (side === 'minimum' ? min : side ? max : ratio) === parseQuantity(amount);
    }),
  );
  const [, request, resource = ''] = ABOVE_LIMIT.exec(said) ?? [];
  const defaults = itemsOf(ranges, 'Container').filter((item) => {
    const { preset } = boundsOf(item, resource);
    return preset !== undefined && preset < (parseQuantity(request) ?? 0n);
  });
  return [...new Set([...bounds, ...defaults].map(({ range }) => range))];
}

/** A request above a limit that no container of the template asks for was injected, and is no LimitRange's doing. */
function isOwnRequest({ pod }: PodContext, said: string): boolean {
  const [, request, resource] = ABOVE_LIMIT.exec(said) ?? [];
  return (
    resource === undefined ||
    allContainers(pod.spec).some(
      ({ resources }) => parseResources(resources?.requests).get(resource) === parseQuantity(request),
    )
  );
}

function fitContainers(ctx: PodContext, violations: Violation[], ranges: readonly LimitRange[]): Fix | undefined {
  const changes: { name: string; resources: Resources }[] = [];
  const told: string[] = [];
  for (const [name, own] of groupBy(violations, ({ container }) => container)) {
    const container = allContainers(ctx.pod.spec).find((one) => one.name === name);
    if (!container) return undefined;
    const resources: Resources = {};
    for (const resource of new Set(own.map((violation) => violation.resource))) {
      const allowed = nearestAllowed(container, resource, ranges);
      if (!allowed) return undefined;
      resources.requests = { ...resources.requests, [resource]: allowed.request };
      if (allowed.limit) resources.limits = { ...resources.limits, [resource]: allowed.limit };
      told.push(
        `${container.name}'s ${resource} request to ${allowed.request}${allowed.limit ? ` (limit ${allowed.limit})` : ''}`,
      );
    }
    changes.push({ name: container.name, resources });
  }
  return changes.length > 0 ? legacySetResources(ctx, `Set ${listed(told, 3)}`, changes) : undefined;
}

function toDetection(
  ctx: PodContext,
  violations: Violation[],
  blamed: LimitRange[],
  said: string | undefined,
): Detection {
  const { cli, pod } = ctx;
  const names = listed(blamed.map(({ metadata }) => metadata.name));
  const sentences = violations.map(
    ({ container, text }) => `${container ? `container ${container}` : 'the whole pod'} ${text}`,
  );
  const isDefault = said !== undefined && ABOVE_LIMIT.test(said);
  const why =
    sentences[0] ??
    (isDefault ? 'a request is above the default limit that it sets' : 'a request or limit is out of its bounds');
  const where = isDeployer(pod) ? "the DeploymentConfig's spec.strategy.resources" : 'the requests and limits';
  const namespace = pod.metadata.namespace ?? 'default';
  const look = { description: 'See the bounds', command: cli.command('describe', 'limitranges', '-n', namespace) };
  const others = violations
    .slice(1)
    .map(({ range }, index) => observed(typedName(refTo(range)), `${capitalised(sentences[index + 1] ?? '')}.`));
  const isInjected =
    violations.length === 0 && blamed.length > 0 && !pod.partial && !said?.includes('PersistentVolumeClaim');
  return {
    summary: `${names ? `The LimitRange ${names}` : 'A LimitRange'} refuses its pods: ${why}.`,
    confidence: isDefault && !names ? 'likely' : 'confirmed',
    details: { violations: violations.map(({ container, resource }) => ({ container, resource })) },
    culprits: blamed.map(refTo),
    evidence: [
      ...(said === undefined
        ? [observed('limitranges', `${names} applies to every new pod in ${namespace}.`)]
        : quoted(ctx, said)),
      ...others,
      ...(isInjected
        ? [observed('template', 'The template is within the bounds, so look for a container that a webhook adds.')]
        : []),
    ],
    fixes: [
      fitContainers(ctx, violations, rangesOf(ctx).items) ??
        legacyAdvise('namespace', `Set ${where} within the bounds`, look),
      legacyAdvise(
        'cluster',
        'Widen the LimitRange',
        { description: `Edit ${names || 'it'} in ${namespace}.` },
        ...legacyResync(ctx),
      ),
    ],
  };
}

export const limitRange: Gate = {
  code: 'create/limit-range',
  title: "A request or limit is outside the namespace's LimitRange.",
  explain:
    'A LimitRange sets the least and the most that a container or pod may ask for, and the defaults for what it ' +
    'leaves out. Its default limit is applied even where that is below the request, and the pod is then refused as ' +
    'invalid with a message that never mentions the LimitRange; an explicit limit mends that.',
  details: { violations: 'Each container and resource that is out of bounds. A bound on the pod has no container.' },
  refuses: /usage per \w+ is |max limit to request ratio per |must be less than or equal to \S{1,320} limit/,
  mended(subject, said) {
    const { items, complete } = rangesOf(subject);
    const isGone = complete && rangesQuoted(items, said).length === 0 && isOwnRequest(subject, said);
    return isGone && violationsOf(subject.pod, items).length === 0
      ? "The namespace's LimitRanges allow it now."
      : undefined;
  },
  detect(subject, said) {
    const { items, complete } = rangesOf(subject);
    const violations = subject.pod.partial ? [] : violationsOf(subject.pod, items);
    const blamed =
      violations.length > 0 ? [...new Set(violations.map(({ range }) => range))] : rangesQuoted(items, said ?? '');
    const isTold = blamed.length > 0 || (said !== undefined && !complete);
    return isTold ? toDetection(subject, violations, blamed, said) : undefined;
  },
};
