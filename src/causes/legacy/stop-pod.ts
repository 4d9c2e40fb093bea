import { stopPod } from '../../fixes/stop-pod';
import { toSteps } from '../../fixes/to-steps';
import type { Step } from '../../model/report';
import type { View } from '../../snapshot/view';
import type { CommandLine } from '../../text/command-line';
import type { Pod } from '../authoring';

export function legacyStopPod(view: View, cli: CommandLine, pod: Pod, hangs: boolean): { stop: Step[]; undo: Step[] } {
  const { stop, undo } = stopPod(view, pod, hangs);
  return { stop: stop.flatMap((one) => toSteps(one, cli)), undo: undo.flatMap((one) => toSteps(one, cli)) };
}
