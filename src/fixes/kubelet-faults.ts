import { severityOf, type Fault } from '../kubelet/checks/fault';
import type { Kubelet } from '../kubelet/kubelet';
import type { Action, FixPlan, Operation } from '../model/action';
import { manual } from './actions';
import { restartKubelet } from './kubelet';

function editMachineConfigs(faults: Fault[]): Operation[] {
  const objects = faults.flatMap(({ source = '' }) => /^(kubelet|machine)config\/[^:]+/.exec(source)?.[0] ?? []);
  const editable = [...new Set(objects)].filter((object) => !/^machineconfig\/(rendered-|.*-generated-)/.test(object));
  if (editable.length === 0)
    return [manual("Make the change in the pool's KubeletConfig: the operator rewrites the node's own files")];
  const description = "Make the change; the pool's nodes then reboot in turn";
  return editable.map((resource) => ({ do: 'edit', description, what: { resource } }));
}

/** How an edit reaches the kubelet, where there is no one right value to set. */
function applyEdit(kubelet: Kubelet, faults: Fault[]): Operation[] {
  const { platform, minor, sources } = kubelet;
  if (platform === 'openshift-4') return editMachineConfigs(faults);
  if (platform === 'openshift-3') {
    const hasAddedQuotes = minor === 10 && faults.some(({ text }) => text.startsWith('"--'));
    const edit = hasAddedQuotes
      ? 'Update the node to OpenShift 3.10.1 or later: earlier builds add these quotes themselves, around any value with < or *'
      : 'Make the change under kubeletArguments in node-config.yaml';
    return [manual(edit), restartKubelet(kubelet)];
  }
  const units = sources.filter(({ format }) => format === 'unit').map(({ file }) => file);
  const isInUnit = faults.some(({ source = '' }) => units.includes(source));
  return [restartKubelet(kubelet, isInUnit)];
}

/** One fix for all the faults of a finding. */
export function fixFaults(kubelet: Kubelet, faults: Fault[]): FixPlan {
  const advice = [...new Set(faults.map((fault) => fault.advice))];
  const operations = faults.flatMap((fault) => fault.operations ?? []);
  const own = [...new Map(operations.map((one) => [JSON.stringify(one), one])).values()];
  const settings = Object.fromEntries(faults.flatMap(({ set = {} }) => Object.entries(set)));
  const isSettable = faults.every(({ set }) => set);
  const edit = own.length > 0 ? own : applyEdit(kubelet, faults);
  const apply: Action[] = isSettable ? [{ do: 'setKubelet', node: kubelet, settings }] : edit;
  const isOpenShift4 = kubelet.platform === 'openshift-4';
  return {
    summary: advice.length > 1 ? 'Correct each of them' : advice.join(),
    access: isOpenShift4 ? 'cluster' : 'node',
    disruptive: isOpenShift4 && !own.some((operation) => operation.do === 'inspect'),
    preventive: (isSettable && faults.every((fault) => severityOf(fault) === 'note')) || undefined,
    actions: [...(advice.length > 1 ? advice.map(manual) : []), ...apply],
  };
}
