import type { Requirement } from '../../kube/objects/metadata';
import { formatQuantity, parseQuantity } from '../../kube/quantity';
import { allContainers } from '../../kube/requests';
import { formatTaint, labelOf } from '../../kube/selectors';
import {
  dropHostPort,
  rerequire,
  reselect,
  softenAffinity,
  softenSpread,
  tolerate,
  type Edit,
  type Label,
} from '../../scheduler/edits';
import { CORDON } from '../../scheduler/filters/node-unschedulable';
import { lowerTo, lowered, type Lowering } from '../../scheduler/lower-request';
import type { Obstacle } from '../../scheduler/obstacle';
import { editableSpec, listed, type Node } from '../authoring';
import { stateBehind } from './codes';
import { formatLabel, formatPort, freeOf } from './describe';
import { isDaemon } from './forecast';
import { injectionOf } from './injected-selector';
import type { FilterResults } from './survey';

/** One change to the pod or to a node. `says` is an imperative phrase. */
export type Remedy =
  | { says: string; edit: Edit; change?: undefined }
  | { says: string; edit?: undefined; change: (node: Node) => Node; words: string[] };

/** The remedies of one fault: a change to the pod, a change to the node, or either. */
export interface Options {
  pod?: Remedy;
  node?: Remedy;
}

/** A request cut to less than this part of itself is no longer the same workload, unless no node was ever that large. */
const DEEPEST_CUT = 10n;

/** Labels that state a fact about a machine, which is not changed by writing it. */
const FACTS = /^(metadata\.name|(beta\.|topology\.|node\.|failure-domain\.beta\.)?kubernetes\.io\/.*)$/;

function breaksLimitRange({ ctx, pod }: FilterResults, { resource, amount, containers }: Lowering): boolean {
  const ranges = ctx.view.optional.list('LimitRange', { namespace: pod.metadata.namespace }).items;
  const limits = allContainers(pod.spec)
    .filter(({ name }) => containers.includes(name))
    .map(({ resources }) => parseQuantity(labelOf(resources?.limits, resource)) ?? 0n);
  return ranges
    .flatMap(({ spec }) => spec.limits ?? [])
    .some(({ min, maxLimitRequestRatio }) => {
      const ratio = parseQuantity(labelOf(maxLimitRequestRatio, resource));
      const isTooFar = ratio !== undefined && limits.some((limit) => limit * 1000n > ratio * amount);
      return isTooFar || amount < (parseQuantity(labelOf(min, resource)) ?? 0n);
    });
}

function lowerRequest(survey: FilterResults, obstacle: Obstacle<'resources'>): Remedy | undefined {
  const { resource, requested, exact } = obstacle;
  const room = freeOf(obstacle);
  const sizes = survey.cluster.nodes.map((info) => info.allocatable.get(resource) ?? 0n);
  const isTooDeep = room * DEEPEST_CUT < requested && sizes.some((size) => room * DEEPEST_CUT < size);
  if (resource === 'pods' || !exact || isTooDeep) return undefined;
  const lowering = lowerTo(survey.pod, resource, room, allContainers(editableSpec(survey.ctx)));
  if (!lowering || breaksLimitRange(survey, lowering)) return undefined;
  const isPlain = allContainers(survey.pod.spec).length === 1 || lowering.containers.length === 0;
  const whose = isPlain ? '' : ` of ${listed(lowering.containers)}`;
  const says = `lower the ${resource} request${whose} to ${formatQuantity(lowering.amount, resource)}`;
  return { says, edit: (spec) => lowered(spec, lowering) };
}

const withTaints = (node: Node, keeps: (taint: NonNullable<Node['spec']['taints']>[number]) => boolean): Node => ({
  ...node,
  spec: { ...node.spec, taints: node.spec.taints?.filter(keeps) },
});

function labelNode({ key, operator, values = [] }: Requirement, { metadata }: Node): Remedy | undefined {
  const value = operator === 'Exists' ? '' : operator === 'In' ? values[0] : undefined;
  if (value === undefined || FACTS.test(key) || labelOf(metadata.labels, key) !== undefined) return undefined;
  return {
    says: `label ${metadata.name} with ${key}=${value || '""'}`,
    change: (node) => ({ ...node, metadata: { ...node.metadata, labels: { ...node.metadata.labels, [key]: value } } }),
    words: ['label', 'node', metadata.name, `${key}=${value}`],
  };
}

/** The label of this node, if any, that the author of a requirement may have meant. */
export type Correction = (requirement: Requirement, node: Node) => Label | undefined;

function selectorOptions(
  { ctx }: FilterResults,
  { selector, term }: Obstacle<'node-affinity'>,
  node: Node,
  correct: Correction,
): Options[] {
  const options = (requirement: Requirement, place: string, editOf?: (label?: Label) => Edit): Options => {
    const label = correct(requirement, node);
    const says = label
      ? `change ${formatLabel(requirement)} in the ${place} to ${label.key}=${label.value || '""'}`
      : `remove ${formatLabel(requirement)} from the ${place}`;
    return {
      pod: editOf && { says, edit: editOf(label) },
      node: label && editOf ? undefined : labelNode(requirement, node),
    };
  };
  const injected = injectionOf(ctx)?.keys ?? [];
  return [
    ...selector.map((one) =>
      options(one, 'node selector', injected.includes(one.key) ? undefined : (label) => reselect(one.key, label)),
    ),
    // The affinity of a DaemonSet's pod is its controller's, not its template's.
    ...(term ?? []).map((one) =>
      options(one, 'node affinity', isDaemon(ctx) ? undefined : (label) => rerequire(one, label)),
    ),
  ];
}

/** What would remove an obstacle from a node: one entry for each change that it takes. */
export function optionsFor(survey: FilterResults, obstacle: Obstacle, node: Node, correct: Correction): Options[] {
  const { name } = node.metadata;
  const adm = survey.ctx.cli.tool === 'oc' ? ['adm'] : [];
  switch (obstacle.kind) {
    case 'cordon': {
      const change = (old: Node): Node =>
        withTaints({ ...old, spec: { ...old.spec, unschedulable: false } }, ({ key }) => key !== CORDON.key);
      const words = [...adm, 'uncordon', name];
      return [{ node: { says: `uncordon ${name}`, change, words } }];
    }
    case 'taint': {
      const { taint } = obstacle;
      if (stateBehind(taint)) return [{}];
      const change = (old: Node): Node =>
        withTaints(old, ({ key, effect }) => key !== taint.key || effect !== taint.effect);
      const words = [...adm, 'taint', 'node', name, `${taint.key}:${taint.effect}-`];
      return [
        {
          pod: { says: `tolerate ${formatTaint(taint)}`, edit: tolerate(taint) },
          node: { says: `remove the taint ${taint.key} from ${name}`, change, words },
        },
      ];
    }
    case 'node-affinity':
      return selectorOptions(survey, obstacle, node, correct);
    case 'resources':
      return [{ pod: lowerRequest(survey, obstacle) }];
    case 'host-port': {
      const says = `drop host port ${formatPort(obstacle.port)} in favour of a Service`;
      return [{ pod: survey.pod.spec.hostNetwork ? undefined : { says, edit: dropHostPort(obstacle.port) } }];
    }
    case 'spread':
    case 'spread-label':
      return [
        {
          pod: {
            says: `make the spread over ${obstacle.constraint.topologyKey} a preference`,
            edit: softenSpread(obstacle.constraint),
          },
        },
      ];
    case 'pod-affinity':
    case 'pod-anti-affinity': {
      const { topologyKey } = obstacle.term;
      const edit = softenAffinity(obstacle.kind === 'pod-affinity' ? 'podAffinity' : 'podAntiAffinity', topologyKey);
      return [{ pod: { says: `make the ${obstacle.kind.replace('-', ' ')} on ${topologyKey} a preference`, edit } }];
    }
    default:
      return [{}];
  }
}
