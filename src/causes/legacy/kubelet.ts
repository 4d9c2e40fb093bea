import { expandSetKubelet, restartKubelet } from '../../fixes/kubelet';
import { toSteps } from '../../fixes/to-steps';
import type { KubeletTarget } from '../../model/action';
import type { Step } from '../../model/report';
import type { View } from '../../snapshot/view';
import { CommandLine } from '../../text/command-line';

export const restartStep = (target: KubeletTarget): Step =>
  toSteps(restartKubelet(target), new CommandLine('oc'))[0] as Step;
export const stepsToSet = (
  view: View,
  cli: CommandLine,
  node: KubeletTarget | string,
  settings: Record<string, unknown>,
): Step[] =>
  expandSetKubelet(view.optional, { do: 'setKubelet', node, settings }, cli.tool).flatMap((one) => toSteps(one, cli));
export const legacyChangeKubelet = stepsToSet;
