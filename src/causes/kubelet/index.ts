import { checkKubelet } from '../../kubelet/checks';
import { checkKubeletConfigs } from '../../kubelet/checks/openshift';
import { piecesOf } from '../../kubelet/gather';
import { assemble } from '../../kubelet/kubelet';
import type { Finding } from '../../model/report';
import type { View } from '../../snapshot/view';
import type { CommandLine } from '../../text/command-line';
import { findingsOf } from './findings';

export { kubeletExplanations } from './explanations';

/** What is wrong with a node's kubelet settings, worst first. `details.fields` names the settings concerned. */
export function kubeletFindings(view: View, cli: CommandLine, name: string): Finding[] {
  const node = view.optional.get('Node', name).value;
  const kubelet = assemble({ name, node, pieces: piecesOf(view, name, node, true) });
  return findingsOf(view, cli, kubelet, [...checkKubelet(kubelet), ...checkKubeletConfigs(view, kubelet)]);
}
