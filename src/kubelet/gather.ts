import type { KubeletConfigSource, Node } from '../kube';
import type { Gap } from '../model/report';
import type { View } from '../snapshot/view';
import { inputsIn, sourcesAbout } from './inputs';
import { machineConfigsOf, sourcesOfMachineConfigs } from './openshift';
import { platformOfNode } from './platform';

/** Whether files may stand in: the thing was not collected, or may have been in a damaged file. */
export const isLacking = ({ pending, gap }: { pending?: boolean; gap?: Gap }): boolean =>
  !pending && (gap?.reason === 'not-collected' || gap?.reason === 'unreadable');

/** What files tell of a node's kubelet: those copied off it, else its MachineConfigs. */
export function fileSourcesOf(view: View, name: string, node: Node | undefined): KubeletConfigSource[] {
  const own = sourcesAbout(inputsIn(view), name);
  const hasSettings = own.some(({ format }) => format === 'config' || format === 'configz');
  if (hasSettings || !node || platformOfNode(node) !== 'openshift-4') return own;
  return [...sourcesOfMachineConfigs(machineConfigsOf(view, node)), ...own];
}

/** The command line as the kubelet itself reports it. Most kubelets offer neither endpoint, so that is no gap. */
function loggedSourcesOf(view: View, name: string): KubeletConfigSource[] {
  const flagz = view.optional.get('NodeFlagz', name).value;
  const journal = view.optional.get('NodeJournal', name).value;
  return [
    ...(flagz ? [{ file: '/flagz', format: 'flagz', lines: flagz.lines } as const] : []),
    ...(journal ? [{ file: 'the journal', format: 'journal', lines: journal.lines } as const] : []),
  ];
}

/** Everything that can be had of a node's kubelet. */
export function configSourcesOf(
  view: View,
  name: string,
  node: Node | undefined,
  withLogs: boolean,
): KubeletConfigSource[] {
  const configz = view.optional.get('NodeConfigz', name);
  const logged = withLogs ? loggedSourcesOf(view, name) : [];

  const files = configz.state === 'unknown' && isLacking(configz) ? fileSourcesOf(view, name, node) : [];
  const reported: KubeletConfigSource[] = configz.value
    ? [{ file: '/configz', format: 'configz', config: configz.value.kubeletconfig }]
    : [];
  return [...files, ...logged, ...reported];
}
