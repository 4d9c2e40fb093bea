import { matchError } from '../../facts/errors';
import type { SandboxError } from '../../facts/sandbox-error';
import { controllerOf, isConditionTrue } from '../../kube';
import { CNI_ERRORS } from '../../messages/cni';
import { captured } from '../../messages/match';
import {
  defineCause,
  fix,
  getObjects,
  listed,
  nodeNoun,
  nodeRefs,
  observed,
  qualifiedName,
  readRuntimeLog,
  refTo,
  tryAnotherNode,
} from '../authoring';
import type { Detection, Pod, PodContext } from '../authoring';
import { onSandboxError } from '../shared/sandbox-error';
import { pluginIn } from './shared/plugin';

const AGENTS =
  /calico|canal|cilium|flannel|weave|ovn|sdn|aws-node|azure-c|antrea|multus|cni|kube-router|kindnet|netd|anetd/;

function agentsDown({ view, node }: PodContext): Pod[] {
  const pods = node ? view.optional.podsOn(node).items : [];
  return pods.filter(
    (one) =>
      one.spec.hostNetwork &&
      controllerOf(one)?.kind === 'DaemonSet' &&
      AGENTS.test(one.metadata.name) &&
      !one.partial &&
      !isConditionTrue(one, 'Ready'),
  );
}

function missingAttachment(name: string, namespace: string): Detection {
  const attachment = { kind: 'NetworkAttachmentDefinition', namespace, name };
  const list = getObjects('See which networks exist', { resource: 'network-attachment-definitions', namespace });
  return {
    summary: `Multus finds no NetworkAttachmentDefinition ${name} in the namespace ${namespace}.`,
    blockedBy: [attachment],
    details: { plugin: 'multus', network: `${namespace}/${name}` },
    culprits: [attachment],
    evidence: [],
    fixes: [
      fix(
        'namespace',
        "Correct the pod's k8s.v1.cni.cncf.io/networks annotation, which a webhook may have added",
        list,
      ),
      fix('cluster', `Create the NetworkAttachmentDefinition ${name} in ${namespace}`),
    ],
  };
}

function explain(ctx: PodContext, { source, text }: SandboxError): Detection {
  const { row, groups } = matchError(ctx, CNI_ERRORS, { source, text });
  if (groups.network)
    return missingAttachment(groups.network, captured(/in namespace \(([^()]+)\)/, text) ?? ctx.namespace);
  const [node, plugin] = [nodeNoun(ctx), pluginIn(text)];
  const agents = agentsDown(ctx).map(refTo);
  const askAgent = agents.slice(0, 1).map(({ name, namespace }) =>
    fix('cluster', `Find out why ${name} is not ready`, {
      do: 'ask',
      description: 'Ask about it',
      command: 'why-pending',
      about: name,
      namespace,
    }),
  );
  return {
    summary: `The pod network${plugin ? ` (${plugin})` : ''} cannot be set up on ${node}${row?.meaning ? `: ${row.meaning}` : ''}.`,
    blockedBy: nodeRefs(ctx),
    details: { plugin },
    culprits: [...agents, ...nodeRefs(ctx)],
    evidence:
      agents.length > 0
        ? [observed('pods', `Network pods on ${node} that are not ready: ${listed(agents.map(qualifiedName))}.`)]
        : [],
    fixes: [
      ...askAgent,
      ...tryAnotherNode(ctx),
      row?.advice
        ? fix(...row.advice)
        : fix('node', `Read the logs of the network plugin and the runtime on ${node}`, ...readRuntimeLog(ctx)),
    ],
  };
}

export default defineCause({
  code: 'sandbox/network',
  title: "The network plugin cannot set up the pod's network.",
  explain:
    'The runtime calls the CNI plugins in /etc/cni/net.d for each new pod, and most of those need an agent on the ' +
    'node. Pods that already run, and pods with hostNetwork, are not affected. With Multus, every network in the ' +
    "pod's k8s.v1.cni.cncf.io/networks annotation needs a NetworkAttachmentDefinition.",
  details: {
    plugin: 'The CNI plugin, where the message names it.',
    network: 'The NetworkAttachmentDefinition that is missing, as NAMESPACE/NAME.',
  },
  stage: 'sandbox',
  generic: true,
  detect: onSandboxError('sandbox/network', explain),
});
