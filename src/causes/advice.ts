import type { PodContext } from '../facts/context';
import { keepOff } from '../fixes/move-pod';
import type { Evidence, Fix, Ref, Step } from '../model/report';
import { ownerNoun } from './change-pod';

/** A fix that stops no running pod. */
export const advise = (access: Fix['access'], summary: string, ...steps: Step[]): Fix => ({
  summary,
  access,
  disruptive: false,
  steps,
});

/** Evidence in our own words. */
export const observed = (source: string, text: string): Evidence => ({ source, text });

/** The pod's node, for a sentence. */
export const nodeNoun = ({ pod }: PodContext): string => pod.spec.nodeName ?? 'its node';

export const nodeRefs = ({ pod }: PodContext): Ref[] =>
  pod.spec.nodeName ? [{ kind: 'Node', name: pod.spec.nodeName }] : [];

/** Something in the pod's namespace, in the form that `cli.on` and `refTo` take. */
export const inPodNamespace = (
  { pod }: PodContext,
  kind: string,
  name: string,
): { kind: string; metadata: { namespace?: string; name: string } } => ({
  kind,
  metadata: { namespace: pod.metadata.namespace, name },
});

/** For a fault that one node may have alone. */
export function tryAnotherNode(ctx: PodContext): Fix[] {
  const node = ctx.pod.spec.nodeName;
  const summary = `Keep ${ownerNoun(ctx)} off ${nodeNoun(ctx)}, if other nodes do not have this fault`;
  return node ? keepOff(ctx, node).map((fix) => ({ ...fix, summary })) : [];
}

/** The runtime's own log on the pod's node. */
export function runtimeLog({ view, pod }: PodContext): Step[] {
  const node = pod.spec.nodeName;
  if (!node) return [];
  const runtime = view.optional.get('Node', node).value?.status.nodeInfo?.containerRuntimeVersion ?? '';
  const known = ['containerd', 'crio', 'docker'].find((unit) => runtime.replace('-', '').startsWith(unit));
  const units = ['kubelet', ...(known ? [known] : ['containerd', 'crio'])].map((unit) => `-u ${unit}`).join(' ');
  return [
    { description: "Read the kubelet's and the runtime's log", command: `journalctl ${units} --since -15min`, node },
  ];
}
