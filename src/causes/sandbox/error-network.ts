import type { SandboxError } from '../../facts/sandbox-error';
import { controllerOf } from '../../kube/owners';
import { isConditionTrue } from '../../kube/status';
import { captured } from '../../messages/match';
import type { Fix } from '../../model/report';
import {
  listed,
  nodeNoun,
  nodeRefs,
  observed,
  plural,
  qualifiedName,
  refTo,
  type Detection,
  type Pod,
  type PodContext,
} from '../authoring';
import { legacyAdvise, legacyRuntimeLog, legacyTryAnotherNode } from '../legacy/advice';

const PLUGINS =
  /calico|cilium|flannel|weave|ovn-kubernetes|kube-ovn|openshift-sdn|aws-cni|azure-vnet|antrea|whereabouts|sriov|istio-cni/;
const AGENTS =
  /calico|canal|cilium|flannel|weave|ovn|sdn|aws-node|azure-c|antrea|multus|cni|kube-router|kindnet|netd|anetd/;

/** The innermost plugin that the message names. Multus only passes on what another one said. */
function pluginIn(text: string): string | undefined {
  const typed = [...text.matchAll(/plugin type=["']([\w-]{1,60})/g)].map(([, name = '']) => name);
  const delegate = captured(/error adding container to network "([^"]+)"/, text);
  const afterPod = text.replace(/k8s_\S+|(?:pod|sandbox) "[^"]*"|pod \S+ to/g, '');
  return typed.findLast((name) => !name.startsWith('multus')) ?? delegate ?? typed[0] ?? PLUGINS.exec(afterPod)?.[0];
}

function agentsDown({ view, pod }: PodContext): Pod[] {
  const pods = pod.spec.nodeName ? view.optional.podsOn(pod.spec.nodeName).items : [];
  return pods.filter(
    (one) =>
      one.spec.hostNetwork &&
      controllerOf(one)?.kind === 'DaemonSet' &&
      AGENTS.test(one.metadata.name) &&
      !one.partial &&
      !isConditionTrue(one, 'Ready'),
  );
}

/** Matched against the whole message, since paths and addresses are what tell these apart. */
const FAULTS = [
  {
    when: /NetworkPluginNotReady|not initialized|config uninitialized|No CNI configuration|no networks found|default network/i,
    what: 'no network plugin is ready there',
    fix: "Install a CNI network plugin, or mend its DaemonSet's pod on the node",
  },
  {
    when: /failed to find plugin/,
    what: 'a CNI program is missing there',
    fix: "Put the CNI plugins in the folder that the message names, or point the runtime's bin_dir to them",
  },
  {
    when: /subnet\.env|\/var\/lib\/calico\/nodename|cilium\.sock|cilium.agent client|connect to Cilium|:(50051|6784|10090)\b|\.sock(et)?: connect/i,
    what: "the network plugin's agent is not running there",
    fix: "Mend the network plugin's pod on the node, or remove its file from /etc/cni/net.d if it was uninstalled",
  },
  {
    when: /Unauthorized|x509: /,
    what: "the API server does not accept the network plugin's credentials or certificate",
    fix: "Delete the network plugin's pod on the node, which renews the kubeconfig in /etc/cni/net.d",
  },
  {
    when: /already has an IP address different/,
    what: 'its bridge still has the address of an earlier pod range',
    fix: 'Drain the node and delete the bridge that the message names, which is then made afresh',
  },
  {
    when: /failed to get pod annotation|waiting for (annotations|OVS)/,
    what: "OVN-Kubernetes did not set up the pod's port in time",
    fix: "Read the logs of the node's ovnkube-node pod and of the OVN control plane",
  },
  {
    when: /incompatible CNI version|unsupported CNI result version|does not support config version/,
    what: 'the CNI plugins do not support the cniVersion of their configuration',
    fix: 'Upgrade the CNI plugins, or lower cniVersion in /etc/cni/net.d',
  },
  {
    when: /Link not found|failed to lookup master/,
    what: 'the interface that the network is built on is not there',
    fix: "Correct the master interface in the network's definition",
  },
  {
    when: /address already in use|port is already allocated/,
    what: 'a host port that it needs is taken',
    fix: 'Free the port on the node',
  },
];

function missingAttachment({ pod, cli }: PodContext, text: string): Detection | undefined {
  const name = captured(
    /network-attachment-definitions\S{0,30} "([^"]+)" not found|cannot find (?:a )?network-attachment-definition \(([^()]+)\)/,
    text,
  );
  if (name === undefined) return undefined;
  const namespace = captured(/in namespace \(([^()]+)\)/, text) ?? pod.metadata.namespace ?? 'default';
  const command = cli.command('get', 'network-attachment-definitions', '-n', namespace);
  return {
    summary: `Multus finds no NetworkAttachmentDefinition ${name} in the namespace ${namespace}.`,
    fault: `network ${namespace}/${name}`,
    details: { plugin: 'multus', network: `${namespace}/${name}` },
    culprits: [{ kind: 'NetworkAttachmentDefinition', namespace, name }],
    evidence: [],
    fixes: [
      legacyAdvise(
        'namespace',
        "Correct the pod's k8s.v1.cni.cncf.io/networks annotation, which a webhook may have added",
        {
          description: 'See which networks exist',
          command,
        },
      ),
      legacyAdvise('cluster', `Create the NetworkAttachmentDefinition ${name} in ${namespace}`),
    ],
  };
}

export function tellNetwork(ctx: PodContext, { text }: SandboxError): Detection {
  const missing = missingAttachment(ctx, text);
  if (missing) return missing;
  const [node, plugin] = [nodeNoun(ctx), pluginIn(text)];
  const fault = FAULTS.find(({ when }) => when.test(text));
  const agents = agentsDown(ctx).map(refTo);
  const askAgent = agents.slice(0, 1).map(({ name, namespace = '' }): Fix =>
    legacyAdvise('cluster', `Find out why ${name} is not ready`, {
      description: 'Ask about it',
      command: ctx.cli.plugin('why-pending', name, '-n', namespace),
    }),
  );
  return {
    summary: `The pod network${plugin ? ` (${plugin})` : ''} cannot be set up on ${node}${fault ? `: ${fault.what}` : ''}.`,
    fault: `network ${node}`,
    details: { plugin },
    culprits: [...agents, ...nodeRefs(ctx)],
    evidence:
      agents.length > 0
        ? [observed('pods', `Network pods on ${node} that are not ready: ${listed(agents.map(qualifiedName))}.`)]
        : [],
    fixes: [
      ...askAgent,
      ...legacyTryAnotherNode(ctx),
      fault
        ? legacyAdvise('node', fault.fix)
        : legacyAdvise(
            'node',
            `Read the logs of the network plugin and the runtime on ${node}`,
            ...legacyRuntimeLog(ctx),
          ),
    ],
  };
}

const RANGE =
  /range set: ([\da-f.:,-]+)|in range: ip: ([\da-f.:]+ \/ - [\da-f.:]+)|available in network: ([\w-]+)|\b((?:\d{1,3}\.){3}\d{1,3}\/\d+)/;
const SUPPLIES: [RegExp, string][] = [
  [
    /failed to assign an IP address|InsufficientFree/,
    "Check the free addresses of the node's subnet and the instance's ENI limit; add a subnet, or enable prefix delegation",
  ],
  [/azure|CNS|Failed to allocate pool/i, "Enlarge the pod subnet, or lower the node pool's maxPods"],
];

function rangeSize(range: string): number | undefined {
  const [first, last] = range
    .split('-')
    .map((end) => (/^[\d.]+$/.test(end) ? end.split('.').reduce((sum, part) => sum * 256 + Number(part), 0) : NaN));
  const size = (last ?? NaN) - (first ?? NaN) + 1;
  return size > 0 ? size : undefined;
}

/** host-local keeps a file for each address, and one that a crash left behind is never freed. */
function leakEvidence({ view, pod }: PodContext, range: string): string {
  const pods = pod.spec.nodeName ? view.optional.podsOn(pod.spec.nodeName) : undefined;
  const size = rangeSize(range);
  if (!pods?.complete || !size)
    return 'Either the node runs more pods than the range holds, or addresses of deleted pods were never freed.';
  const used = pods.items.filter(({ spec, status }) => status.podIP && !spec.hostNetwork).length;
  const verdict =
    used < size - 2
      ? 'the rest were never freed, or are held outside this node'
      : "the range is too small for the kubelet's maxPods";
  return `The range has ${plural(size, 'address', 'addresses')}, and the node's pods hold ${used}: ${verdict}.`;
}

export function tellNoAddresses(ctx: PodContext, { text }: SandboxError): Detection {
  const [node, plugin, range] = [nodeNoun(ctx), pluginIn(text), captured(RANGE, text)?.replace(/[,.:]$/, '')];
  const isHostLocal = /addresses available in (range set|network)/.test(text);
  const supply =
    SUPPLIES.find(([when]) => when.test(text))?.[1] ??
    "Enlarge the network plugin's address pool, or free the addresses of deleted pods";
  const leases = ctx.pod.spec.nodeName
    ? [{ description: 'List the addresses that are held', command: 'grep -r . /var/lib/cni/networks', node }]
    : [];
  return {
    summary: `${node} has no IP address left for the pod${range ? ` in ${range}` : ''}.`,
    confidence: text.includes('failed to assign an IP address') ? 'likely' : 'confirmed',
    fault: `addresses ${node}`,
    details: { plugin, range },
    culprits: nodeRefs(ctx),
    evidence: isHostLocal ? [observed('pods', leakEvidence(ctx, range ?? ''))] : [],
    fixes: [
      ...legacyTryAnotherNode(ctx),
      isHostLocal
        ? legacyAdvise(
            'node',
            'Delete the address files whose sandbox `crictl pods` no longer lists, or give the node a larger range',
            ...leases,
          )
        : legacyAdvise('cluster', supply),
    ],
  };
}
