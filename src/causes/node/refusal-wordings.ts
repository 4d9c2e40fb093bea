import type { Fix } from '../../model/report';

export interface RefusalWording {
  /** Matched against the reason and the message. */
  when: RegExp;
  /** The end of the sentence "The kubelet refused it: …". */
  what: string;
  /** The scheduler checks the same thing, so it would not have chosen this node as it is now. */
  scheduled?: boolean;
  setting?: 'cpuManagerPolicy' | 'topologyManagerPolicy';
  fixes: [Fix['access'], string][];
}

/** From pkg/kubelet/lifecycle and the resource managers in pkg/kubelet/cm. */
export const REFUSALS: RefusalWording[] = [
  {
    when: /^(NodeAffinity|MatchNodeSelector)/,
    what: "the node's labels do not match its node selector or affinity",
    scheduled: true,
    fixes: [],
  },
  {
    when: /^(NodePorts|PodFitsHostPorts)/,
    what: 'another pod there has one of its host ports',
    scheduled: true,
    fixes: [],
  },
  {
    when: /^(TaintToleration|PodToleratesNodeTaints)/,
    what: 'the node has a NoExecute taint that it does not tolerate',
    scheduled: true,
    fixes: [],
  },
  { when: /^(NodeName|HostName)/, what: 'it names another node', scheduled: true, fixes: [] },
  {
    when: /^VolumeAttachmentLimitExceeded/,
    what: 'the node has as many volumes as it can attach',
    scheduled: true,
    fixes: [],
  },
  {
    when: /^Topology ?Affinity ?Error/,
    what: 'its CPUs, memory and devices are not free on one NUMA node, as topologyManagerPolicy demands',
    setting: 'topologyManagerPolicy',
    fixes: [
      ['namespace', 'Ask for no more than one NUMA node has free; the scheduler sees only the sum'],
      ['node', 'Set topologyManagerPolicy: best-effort'],
    ],
  },
  {
    when: /^SMTAlignmentError/,
    what: "its CPUs are not whole physical cores, as the CPU manager's full-pcpus-only option demands",
    setting: 'cpuManagerPolicy',
    fixes: [['namespace', 'Ask for a number of CPUs that is a multiple of the threads in a core']],
  },
  {
    when: /not enough cpus available/,
    what: 'the static cpuManagerPolicy has too few exclusive CPUs left',
    setting: 'cpuManagerPolicy',
    fixes: [['namespace', 'Ask for fewer CPUs, or for a fraction, which gets no exclusive ones']],
  },
  {
    when: /devices? (unavailable|present)|unhealthy devices|unregistered device|devices are no longer healthy|Allocate failed due to rpc/,
    what: 'its device plugin has too few healthy devices, as happens just after a reboot',
    fixes: [['cluster', "Check the device plugin's pod on the node, and the node's allocatable devices"]],
  },
  {
    when: /no set of running pods found to reclaim/,
    what: 'the node is full, and none of its pods can be stopped to make room',
    fixes: [['cluster', 'Move pods off the node, to free the resource that the message names']],
  },
  {
    when: /^UnexpectedAdmissionError/,
    what: 'its CPUs, memory or devices could not be allocated',
    fixes: [['node', "Read the kubelet's log"]],
  },
  { when: /^(NodeShutdown|Shutdown|Terminated)/, what: 'the node was shutting down', fixes: [] },
  {
    when: /^AppArmor/,
    what: 'the node cannot enforce its AppArmor profile',
    fixes: [['node', 'Enable AppArmor and load the profile, or keep the pod to nodes that have it']],
  },
  {
    when: /^PodOS/,
    what: 'it is for another operating system',
    fixes: [['namespace', 'Add a nodeSelector on kubernetes.io/os, since the scheduler ignores spec.os']],
  },
  {
    when: /^\w{1,60}(NotSupported|Unsupported)/,
    what: 'it uses a feature that this node lacks',
    fixes: [['namespace', 'Drop the field that the message names, or keep the pod to newer nodes']],
  },
];
