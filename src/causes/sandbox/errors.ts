import { sandboxErrorOf, type SandboxError } from '../../facts/sandbox-error';
import type { Detection, PodContext } from '../authoring';
import type { Cause } from '../cause';
import { detectMemoryLimit } from './error-memory-limit';
import { tellNetwork, tellNoAddresses } from './error-network';
import { tellPauseImage, tellRuntime } from './error-runtime';

const when =
  (kind: SandboxError['kind'], tell: (ctx: PodContext, error: SandboxError) => Detection) =>
  (ctx: PodContext): Detection | undefined => {
    const error = sandboxErrorOf(ctx);
    if (error?.kind !== kind) return undefined;
    const told = tell(ctx, error);
    // A kubelet goes on refreshing volumes while the sandbox fails, so the newest event can be about a mount.
    const place = ctx.furthest === 'volumes' ? ({ stage: 'volumes', rank: 2 } as const) : {};
    return { ...told, ...place, evidence: [error.evidence, ...told.evidence] };
  };

const plugin = 'The CNI plugin, where the message names it.';

export const sandboxErrorCauses: Cause[] = [
  {
    code: 'sandbox/memory-limit',
    title: 'The memory limit is too low for a container to start.',
    explain:
      'In a quantity, m means thousandths: a memory limit of 512m is half a byte, and a bare 512 is 512 bytes. The ' +
      "API server accepts both. The kernel then kills the runtime's first process, which shows as a broken pipe or a " +
      'reset connection that never mentions memory. A limit of a few megabytes can do the same.',
    details: { containers: 'The containers whose limit is too low.' },
    stage: 'containers',
    detect: detectMemoryLimit,
  },
  {
    code: 'sandbox/no-addresses',
    title: 'The network plugin has no IP address left for the pod.',
    explain:
      "The scheduler counts pods against maxPods and knows nothing of addresses. Either the node's range or the " +
      "cloud's subnet is too small, or addresses of deleted pods were never freed, as after a crash or a change of " +
      "runtime. AWS's plugin gives the same message while it is still attaching addresses, so there it is only likely.",
    details: { plugin, range: 'The range that is used up.' },
    stage: 'sandbox',
    detect: when('no-addresses', tellNoAddresses),
  },
  {
    code: 'sandbox/image',
    title: 'The node cannot get the pause image.',
    explain:
      "Every sandbox runs a small pause image, which the runtime pulls with its own settings and without the pod's " +
      'pull secrets. It fails on a node that cannot reach the default registry, or where image garbage collection ' +
      'removed a copy that was loaded when the node was built. No new pod can start on that node.',
    details: { image: 'The pause image.' },
    stage: 'sandbox',
    detect: when('image', tellPauseImage),
  },
  {
    code: 'sandbox/network',
    title: "The network plugin cannot set up the pod's network.",
    explain:
      'The runtime calls the CNI plugins in /etc/cni/net.d for each new pod, and most of those need an agent on the ' +
      'node. Pods that already run, and pods with hostNetwork, are not affected. With Multus, every network in the ' +
      "pod's k8s.v1.cni.cncf.io/networks annotation needs a NetworkAttachmentDefinition.",
    details: { plugin, network: 'The NetworkAttachmentDefinition that is missing, as NAMESPACE/NAME.' },
    stage: 'sandbox',
    fallback: true,
    detect: when('network', tellNetwork),
  },
  {
    code: 'sandbox/runtime',
    title: "The container runtime cannot create the pod's sandbox.",
    explain:
      "The fault is the node's: a cgroup driver that differs between kubelet and runtime, a RuntimeClass whose " +
      'handler is not installed, exhausted processes or disk, or a runtime too busy to answer. `name is reserved` ' +
      'only follows an earlier try that timed out, so an older and more telling error is shown in its place.',
    details: { setting: 'The kubelet setting that bears on it.' },
    stage: 'sandbox',
    fallback: true,
    detect: when('runtime', tellRuntime),
  },
];
