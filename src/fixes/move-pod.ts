import { changePod, editableSpec, ownerNoun, type PodPatch } from '../causes/change-pod';
import type { PodContext } from '../facts/context';
import type { Node } from '../kube/objects/node';
import { formatSelector, matchesNodeAffinity, untoleratedTaints } from '../kube/selectors';
import type { Fix } from '../model/report';

/** One other node is enough to know that the pod has somewhere to go. */
const MAX_NODES = 20;
const HOSTNAME = 'kubernetes.io/hostname';

const requiredTerms = (ctx: PodContext): object[] =>
  editableSpec(ctx).affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [{}];

/** Terms are ORed, so each of them needs the condition. A field selector takes one node name only. */
function withNodeName(ctx: PodContext, operator: 'In' | 'NotIn', nodes: string[]): PodPatch['spec'] {
  const nodeSelectorTerms = requiredTerms(ctx).flatMap((term: { matchFields?: object[] }) =>
    nodes.map((node) => ({
      ...term,
      matchFields: [...(term.matchFields ?? []), { key: 'metadata.name', operator, values: [node] }],
    })),
  );
  const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
  return { ...(editableSpec(ctx).nodeName && { nodeName: null }), affinity };
}

/** A DaemonSet's pod and a static pod belong to their node, and a paste does not show the affinity to build on. */
const canMove = ({ pod, owners }: PodContext): boolean =>
  !pod.partial &&
  !owners.at(-1)?.partial &&
  !pod.metadata.ownerReferences?.some(({ kind }) => kind === 'DaemonSet' || kind === 'Node');

const isOpenTo = ({ pod }: PodContext, node: Node): boolean =>
  !node.spec.unschedulable && untoleratedTaints(pod.spec, node).length === 0;

/** Keeps the pod off its node. Not offered where it is known to have no other. */
export function keepOff(ctx: PodContext, node: string): Fix[] {
  const { view, pod } = ctx;
  if (!canMove(ctx) || pod.spec.nodeSelector?.[HOSTNAME] !== undefined) return [];
  const labels = formatSelector({ matchLabels: pod.spec.nodeSelector }) || undefined;
  const nodes = view.optional.list('Node', { labels, limit: MAX_NODES });
  const others = nodes.items.filter(
    (one) => one.metadata.name !== node && matchesNodeAffinity(pod.spec, one) && isOpenTo(ctx, one),
  );
  if (nodes.complete && others.length === 0) return [];
  const [only] = others;
  const outcome =
    nodes.complete && only && others.length === 1
      ? `, which leaves ${only.metadata.name}`
      : others.length > 0
        ? ''
        : ', if it can run on another node';
  return [
    changePod(ctx, `Keep ${ownerNoun(ctx)} off ${node}${outcome}`, {
      spec: withNodeName(ctx, 'NotIn', [node]),
    }),
  ];
}

/** Sends the pod to those of the nodes that it may use, dropping a selector that pins it to a single other one. */
export function moveTo(ctx: PodContext, nodes: Node[], why: string): Fix[] {
  const { nodeSelector = {} } = ctx.pod.spec;
  const unpinned = Object.fromEntries(Object.entries(nodeSelector).filter(([key]) => key !== HOSTNAME));
  const spec = { ...ctx.pod.spec, nodeSelector: unpinned };
  const names = nodes
    .filter((node) => matchesNodeAffinity(spec, node) && isOpenTo(ctx, node))
    .map(({ metadata }) => metadata.name)
    .slice(0, 3);
  if (!canMove(ctx) || names.length === 0) return [];
  const host =
    names.length === 1
      ? nodes.find(({ metadata }) => metadata.name === names[0])?.metadata.labels?.[HOSTNAME]
      : undefined;
  const patch = host
    ? { ...(editableSpec(ctx).nodeName && { nodeName: null }), nodeSelector: { [HOSTNAME]: host } }
    : {
        ...withNodeName(ctx, 'In', names),
        ...(HOSTNAME in nodeSelector && { nodeSelector: { [HOSTNAME]: null } }),
      };
  return [changePod(ctx, `Run ${ownerNoun(ctx)} on ${names.join(' or ')}, ${why}`, { spec: patch })];
}
