import { groupBy } from '../../kube/group-by';
import { formatQuantity, type Quantity } from '../../kube/quantity';
import type { Fix } from '../../model/report';
import { chargeOf, type NodeInfo } from '../../scheduler/cluster';
import { isExtended } from '../../scheduler/lower-request';
import { ofKind, type Obstacle } from '../../scheduler/obstacle';
import { isFeasible } from '../../scheduler/replay';
import { listed, plural, qualifiedName, refTo, type Pod } from '../authoring';
import { defineWall, nodesOf, remark, type FindingDraft } from '../filter-failure';
import { legacyAdvise } from '../legacy/advice';
import type { SchedulingDiagnosis } from './assessment';
import { breakdown } from './breakdown';
import { formatRounded, freeOf } from './describe';
import { nearKeys } from './near-labels';
import { candidateNodes, type FilterFailure } from './walls';

type Shortage = Obstacle<'resources'> & { info: NodeInfo };

const MAX_HOLDERS = 3;

const descending = (a: Quantity, b: Quantity): number => Number(b > a) - Number(b < a);

function holdersOn({ pods }: NodeInfo, resource: string): { pod: Pod; held: Quantity }[] {
  return pods
    .map((pod) => ({ pod, held: chargeOf(pod).get(resource) ?? 0n }))
    .filter(({ held }) => held > 0n)
    .sort((a, b) => descending(a.held, b.held))
    .slice(0, MAX_HOLDERS);
}

function unoffered({ cluster, ctx }: SchedulingDiagnosis, { resource, requested }: Shortage): FindingDraft {
  const offers = (one: string): NodeInfo[] => cluster.nodes.filter(({ allocatable }) => allocatable.get(one));
  const offered = [...new Set(cluster.nodes.flatMap(({ allocatable }) => [...allocatable.keys()]))].filter(
    (one) => offers(one).length > 0,
  );
  const [elsewhere, near] = [offers(resource), nearKeys(resource, offered)];
  const lapsed = cluster.nodes.filter(({ allocatable }) => allocatable.get(resource) === 0n).map(({ name }) => name);
  const isPages = resource.startsWith('hugepages-');
  const evidence = [
    elsewhere.length > 0 &&
      `Only ${listed(
        elsewhere.map(({ name }) => name),
        3,
      )} can give it, and the pod does not select ${elsewhere.length > 1 ? 'those' : 'that node'}.`,
    near.length > 0 && `Nodes do offer ${listed(near)}.`,
    !isPages &&
      lapsed.length > 0 &&
      `${listed(lapsed, 3)} once had it and now ${lapsed.length > 1 ? 'advertise' : 'advertises'} 0, as when a device plugin has stopped.`,
  ];
  const plugins = { description: 'Look for its pods', command: ctx.cli.command('get', 'daemonsets', '-A') };
  return {
    summary: `It requests ${formatQuantity(requested, resource)} ${resource}, which no node ${elsewhere.length > 0 ? 'that it selects ' : ''}advertises.`,
    details: { resource, requested: formatQuantity(requested, resource), shape: 'not-offered' },
    fault: `not-offered ${resource}`,
    evidence: evidence.flatMap((text) => (text ? remark(text, 'nodes') : [])),
    fixes: [
      legacyAdvise(
        'namespace',
        near[0]
          ? `Request ${near[0]} in place of ${resource}`
          : `Remove the request and the limit for ${resource}, if the pod can do without`,
      ),
      isPages
        ? legacyAdvise('node', `Reserve ${resource} on a node, and restart its kubelet`)
        : legacyAdvise(
            'cluster',
            `Add a node with that device, or mend the device plugin that advertises ${resource}`,
            plugins,
          ),
    ],
  };
}

function tooLarge(assessment: SchedulingDiagnosis, all: Shortage[], largest: Shortage): FindingDraft {
  const { resource, requested, allocatable, info } = largest;
  const [asked, most] = [formatRounded(requested, resource, 'up'), formatRounded(allocatable, resource)];
  const fitsElsewhere = assessment.cluster.nodes.some((other) => (other.allocatable.get(resource) ?? 0n) >= requested);
  const lacksUnit = resource === 'cpu' && requested >= 100_000n && !asked.endsWith('m');
  const size = all.length > 1 ? `the largest, ${info.name}, has ${most}` : `${info.name} has ${most}`;
  return {
    summary: `It requests ${asked} ${resource}, more than any node ${fitsElsewhere ? 'that it can use ' : ''}has even when empty: ${size}.`,
    details: {
      resource,
      requested: formatQuantity(requested, resource),
      allocatable: formatQuantity(allocatable, resource),
      node: info.name,
      shape: 'too-large',
    },
    evidence: [
      ...(lacksUnit ? [remark(`That is ${asked} whole cores. Was ${asked}m meant?`, 'pod')] : []),
      ...breakdown(assessment.pod, resource),
    ],
    fixes: [
      legacyAdvise('namespace', `Lower the ${resource} request below ${most}, less what other pods hold`),
      legacyAdvise('cluster', `Add a node with more than ${asked} ${resource} allocatable`),
    ],
  };
}

function noRoom(
  { pod, verdicts }: SchedulingDiagnosis,
  wall: FilterFailure,
  all: Shortage[],
  best: Shortage,
): FindingDraft {
  const { resource, requested, info, exact } = best;
  const amount = (quantity: Quantity): string => formatRounded(quantity, resource);
  const total = all.reduce((sum, one) => sum + freeOf(one), 0n);
  const isFragmented = total >= requested && all.every((one) => one.exact);
  const free = `${exact ? '' : 'at most '}${amount(freeOf(best))}`;
  const nodes = `the ${all.length} nodes that it could ${candidateNodes(verdicts).length > all.length ? 'otherwise ' : ''}use`;
  const state = isFragmented
    ? `no one node has that much free: of ${amount(total)} in all, ${info.name} has most, ${free}`
    : `${nodes} are full${freeOf(best) ? `: ${info.name} has most free, ${free}` : ''}`;
  const holders = holdersOn(info, resource);
  const largest = listed(holders.map(({ pod: holder, held }) => `${qualifiedName(refTo(holder))} (${amount(held)})`));
  const isPart = all.length < wall.verdicts.length;
  const others = listed([
    ...new Set(wall.verdicts.flatMap(({ obstacles }) => ofKind(obstacles, 'resources').map((one) => one.resource))),
  ]);
  return {
    summary: isPart
      ? `No one node has enough free of all that it requests: each lacks some of ${others}.`
      : `It requests ${formatRounded(requested, resource, 'up')} ${resource}, but ${all.length > 1 ? state : `${info.name} has ${freeOf(best) ? `only ${free}` : 'none'} free`}.`,
    details: {
      resource,
      requested: formatQuantity(requested, resource),
      free: formatQuantity(freeOf(best), resource),
      node: info.name,
      shape: isPart ? 'mixed' : isFragmented ? 'fragmented' : 'full',
    },
    fault: `full ${resource} ${info.name}`,
    culprits: holders.map((holder) => refTo(holder.pod)),
    evidence: [
      ...breakdown(pod, resource),
      ...(largest
        ? [remark(`Requests count, not use. The largest on ${info.name}: ${largest}.`, `node/${info.name}`)]
        : []),
    ],
    fixes: [
      legacyAdvise(
        'cluster',
        `Free ${formatRounded(requested + best.used - best.allocatable, resource, 'up')} ${resource} on ${info.name} by moving or shrinking pods, or add a node`,
      ),
    ],
  };
}

const lookAtNodes = ({ ctx: { cli } }: SchedulingDiagnosis, summary: string): Fix =>
  legacyAdvise('cluster', summary, {
    description: 'See what each node has left',
    command: cli.command('node-conditions'),
  });

function noSlots(assessment: SchedulingDiagnosis, wall: FilterFailure, { allocatable }: Shortage): FindingDraft {
  const { places, one } = nodesOf(wall);
  const most = formatQuantity(allocatable, 'pods');
  return {
    summary: `${places} already ${one ? 'runs as many pods as it' : 'run as many pods as they'} may (maxPods: ${most}).`,
    details: { resource: 'pods', allocatable: most, shape: 'full' },
    fault: 'full pods',
    fixes: [lookAtNodes(assessment, "Remove pods, add a node, or raise the kubelet's maxPods")],
  };
}

function asSaid(assessment: SchedulingDiagnosis, { reasons }: FilterFailure): FindingDraft {
  const charge = chargeOf(assessment.pod);
  const short = reasons.toSorted((a, b) => (b.count ?? 0) - (a.count ?? 0));
  const lacks = short.map(({ resource = 'resources', count = 1 }) => {
    const asked = charge.get(resource);
    const what =
      resource === 'pods'
        ? 'no free pod slot'
        : asked
          ? `less than ${formatRounded(asked, resource, 'up')} ${resource} free`
          : `too little ${resource} free`;
    return `${plural(count, 'node has', 'nodes have')} ${what}`;
  });
  const resource = short[0]?.resource ?? 'resource';
  const device = short.find((reason) => reason.resource && isExtended(reason.resource))?.resource;
  const own = short.flatMap((reason) => (reason.resource && reason.resource !== 'pods' ? reason.resource : []));
  return {
    summary: `It finds no room: ${listed(lacks)}.`,
    details: { resource, shape: 'unknown' },
    fault: `full ${resource}`,
    evidence: [
      ...breakdown(assessment.pod, resource),
      ...(device ? [remark(`Nodes that advertise no ${device} at all count among them.`)] : []),
    ],
    fixes: [
      ...(own.length > 0
        ? [
            legacyAdvise(
              'namespace',
              `Lower its ${listed(own)} request, or scale down other workloads; requests count, not use`,
            ),
          ]
        : []),
      lookAtNodes(assessment, 'Free some room, or add a node'),
    ],
  };
}

function tell(assessment: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const shortages = wall.verdicts.flatMap(({ obstacles, info }) =>
    ofKind(obstacles, 'resources').map((one) => ({ ...one, info })),
  );
  const exceeds = (all: Shortage[]): number =>
    all.filter(({ requested, allocatable }) => requested > allocatable).length;
  const [all = []] = [...groupBy(shortages, ({ resource }) => resource).values()].sort(
    (a, b) => b.length - a.length || exceeds(b) - exceeds(a),
  );
  const [best] = all.toSorted((a, b) => descending(freeOf(a), freeOf(b)));
  const [largest] = all.toSorted((a, b) => descending(a.allocatable, b.allocatable));
  if (!best || !largest || (wall.reasons[0]?.count ?? 0) > all.length) return asSaid(assessment, wall);
  const isEverywhere = all.length === wall.verdicts.length;
  if (best.resource === 'pods' && isEverywhere) return noSlots(assessment, wall, best);
  const isComplete = assessment.cluster.hasAllNodes && isEverywhere && !assessment.verdicts.some(isFeasible);
  if (isComplete && largest.allocatable === 0n && isExtended(largest.resource)) return unoffered(assessment, largest);
  const exceedsAll =
    isComplete &&
    candidateNodes(assessment.verdicts).every(
      ({ info }) => (info.allocatable.get(best.resource) ?? 0n) < best.requested,
    );
  return exceedsAll ? tooLarge(assessment, all, largest) : noRoom(assessment, wall, all, best);
}

export const resources = defineWall(
  {
    code: 'scheduling/resources',
    title: 'No node has room for what the pod requests.',
    explain:
      "The scheduler adds up the requests of a node's pods, terminating ones included, and compares what is left of its allocatable with the pod's own request. Actual use and limits play no part. Sidecars add to the containers, an ordinary init container counts on its own, and a RuntimeClass adds overhead.\n\nA request larger than any node needs a smaller request or a larger node. Where the free room is merely scattered, moving one pod can be enough. A device such as a GPU exists only while its device plugin advertises it.",
    details: {
      resource: 'The resource that is short on most nodes; `pods` for pod slots.',
      requested: 'What the pod requests of it.',
      shape:
        '`too-large`, `not-offered`, `fragmented`, `full`, `mixed` (different nodes lack different resources) or `unknown`.',
      node: 'The node that comes closest.',
      free: 'What that node has free.',
      allocatable: 'What that node has in all.',
    },
  },
  tell,
);
