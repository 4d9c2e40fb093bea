import type { Fix, Step } from '../../model/report';
import { nodeNoun, ownerNoun, type PodContext } from '../authoring';
import { legacyKeepOff } from './elsewhere';

/** A fix that stops no running pod. */
export const legacyAdvise = (access: Fix['access'], summary: string, ...steps: Step[]): Fix => ({
  summary,
  access,
  disruptive: false,
  steps,
});

/** For a fault that one node may have alone. */
export function legacyTryAnotherNode(ctx: PodContext): Fix[] {
  const node = ctx.pod.spec.nodeName;
  const summary = `Keep ${ownerNoun(ctx)} off ${nodeNoun(ctx)}, if other nodes do not have this fault`;
  return node ? legacyKeepOff(ctx, node).map((fix) => ({ ...fix, summary })) : [];
}

/** The runtime's own log on the pod's node. */
export function legacyRuntimeLog({ view, pod }: PodContext): Step[] {
  const node = pod.spec.nodeName;
  if (!node) return [];
  const runtime = view.optional.get('Node', node).value?.status.nodeInfo?.containerRuntimeVersion ?? '';
  const known = ['containerd', 'crio', 'docker'].find((unit) => runtime.replace('-', '').startsWith(unit));
  const units = ['kubelet', ...(known ? [known] : ['containerd', 'crio'])].map((unit) => `-u ${unit}`).join(' ');
  return [
    { description: "Read the kubelet's and the runtime's log", command: `journalctl ${units} --since -15min`, node },
  ];
}
