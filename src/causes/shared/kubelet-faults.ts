// Turns what the kubelet's checks found into detections. A node's and a pod's causes quote these too.
import { fixFaults } from '../../fixes/kubelet-faults';
import { checkKubelet } from '../../kubelet/checks';
import { FAULT_KINDS, groupFaults, severityOf, type Fault } from '../../kubelet/checks/fault';
import { checkKubeletConfigs } from '../../kubelet/checks/openshift';
import { configSourcesOf } from '../../kubelet/inputs';
import { assemble, type Kubelet } from '../../kubelet/kubelet';
import { SEVERITIES } from '../../model/report';
import type { View } from '../../snapshot/view';
import { capitalised, listed, quote, type Detection, type Evidence } from '../authoring';

const unique = <T>(items: T[]): T[] => [...new Set(items)];

/** A text that starts with a setting's name keeps its case. */
const sentence = (text: string): string => `${/^(the|an|no|images) /.test(text) ? capitalised(text) : text}.`;

function summaryOf(faults: [Fault, ...Fault[]]): string {
  const [first] = faults;
  const derived = faults.filter((fault) => fault.quote === undefined);
  const standsForAll = first.quote !== undefined || first.operations || faults.length === 1;
  const text = standsForAll ? first.text : `${derived.length} ${FAULT_KINDS[first.code].several}`;
  if (!faults.some(({ stops }) => stops)) return sentence(text);
  return `The kubelet ${first.quote === undefined ? 'will' : 'did'} not start: ${text}.`;
}

function evidenceOf(faults: Fault[], summary: string): Evidence[] {
  const sources = unique(faults.flatMap(({ source, quote: words }) => (words === undefined ? (source ?? []) : [])));
  const lines = faults.flatMap(({ text, source = 'the kubelet', quote: words }): Evidence[] => [
    ...(summary.endsWith(`${text.slice(1)}.`) ? [] : [{ source, text: sentence(text) }]),
    ...(words === undefined ? [] : [quote(source, words)]),
  ]);
  const secondary = sources.every((source) => source === '/configz');
  if (sources.length > 0) lines.push({ source: sources.join(', '), text: `Read in ${listed(sources)}.`, secondary });
  return lines.length > 0 ? lines : [{ source: 'defaults', text: "That is the kubelet's default.", secondary: true }];
}

export function describeFaults(kubelet: Kubelet, group: [Fault, ...Fault[]]): Detection {
  const summary = summaryOf(group);
  const culprits = new Map(group.flatMap(({ culprit }) => (culprit ? [[culprit.name, culprit] as const] : [])));
  return {
    severity: severityOf(group[0]),
    confidence: group.every(({ likely }) => likely) ? 'likely' : 'confirmed',
    summary,
    details: { fields: unique(group.flatMap(({ fields }) => fields)), stopsKubelet: group.some(({ stops }) => stops) },
    culprits: [...culprits.values()],
    evidence: evidenceOf(group, summary),
    fixes: [fixFaults(kubelet, group)],
  };
}

/** What is wrong with the settings of a node's kubelet, worst first. `details.fields` names the settings. */
export function kubeletProblems(view: View, name: string): (Detection & { code: string })[] {
  const node = view.optional.get('Node', name).value;
  const kubelet = assemble({ name, node, sources: configSourcesOf(view, name, node) });
  const place = (fault: Fault): number => Object.keys(FAULT_KINDS).indexOf(fault.code);
  return groupFaults([...checkKubelet(kubelet), ...checkKubeletConfigs(view, kubelet)])
    .sort(([a], [b]) => SEVERITIES.indexOf(severityOf(a)) - SEVERITIES.indexOf(severityOf(b)) || place(a) - place(b))
    .map((group) => ({ ...describeFaults(kubelet, group), code: `kubelet/${group[0].code}` }));
}
