import { captured, unescaped } from '../../../messages/match';

const PLUGINS =
  /calico|cilium|flannel|weave|ovn-kubernetes|kube-ovn|openshift-sdn|aws-cni|azure-vnet|antrea|whereabouts|sriov|istio-cni/;

/** The innermost plugin that the message names. Multus only passes on what another one said. */
export function pluginIn(message: string): string | undefined {
  const text = unescaped(message);
  const typed = [...text.matchAll(/plugin type=["']([\w-]{1,60})/g)].map(([, name = '']) => name);
  const delegate = captured(/error adding container to network "([^"]+)"/, text);
  const withoutPod = text.replace(/k8s_\S+|(?:pod|sandbox) "[^"]*"|pod \S+ to|\[[\w-]+\/[\w.-]+/gi, '');
  return typed.findLast((name) => !name.startsWith('multus')) ?? delegate ?? typed[0] ?? PLUGINS.exec(withoutPod)?.[0];
}
