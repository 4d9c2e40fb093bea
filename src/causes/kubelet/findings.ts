import { groupBy } from '../../kube/group-by';
import type { Fault } from '../../kubelet/checks/fault';
import type { Kubelet } from '../../kubelet/kubelet';
import type { Finding, Fix, Step } from '../../model/report';
import type { View } from '../../snapshot/view';
import type { CommandLine } from '../../text/command-line';
import { capitalised, listed, quote, type Evidence } from '../authoring';
import { restartStep, stepsToSet } from '../legacy/kubelet';
import { legacyToFinding } from '../legacy/to-finding';
import { KUBELET_CAUSES } from './explanations';

const SEVERITIES: Finding['severity'][] = ['blocker', 'warning', 'note'];
const CODES = Object.keys(KUBELET_CAUSES).map((code) => `kubelet/${code}`);

export const byGravity = (a: Finding, b: Finding): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || CODES.indexOf(a.code) - CODES.indexOf(b.code);

const severityOf = ({ code, severity }: Fault): Finding['severity'] => severity ?? KUBELET_CAUSES[code].severity;
const unique = <T>(items: T[]): T[] => [...new Set(items)];

/** A text that starts with a setting's name keeps its case. */
const sentence = (text: string): string => `${/^(the|an|no|images) /.test(text) ? capitalised(text) : text}.`;

function summaryOf([first, ...others]: [Fault, ...Fault[]]): string {
  const faults = [first, ...others];
  const derived = faults.filter((fault) => fault.quote === undefined);
  const told = first.quote !== undefined || first.steps || others.length === 0;
  const text = told ? first.text : `${derived.length} ${KUBELET_CAUSES[first.code].several}`;
  if (!faults.some(({ stops }) => stops)) return sentence(text);
  return `The kubelet ${first.quote === undefined ? 'will' : 'did'} not start: ${text}.`;
}

function evidenceOf(faults: Fault[], summary: string): Evidence[] {
  const sources = unique(faults.flatMap(({ source, quote: words }) => (words === undefined ? (source ?? []) : [])));
  const lines = faults.flatMap(({ text, source = 'the kubelet', quote: words }): Evidence[] => [
    ...(summary.endsWith(`${text.slice(1)}.`) ? [] : [{ source, text: sentence(text) }]),
    ...(words === undefined ? [] : [quote(source, words)]),
  ]);
  const isReported = sources.every((source) => source === '/configz');
  const where =
    sources.length > 0
      ? [{ source: sources.join(', '), text: `Read in ${listed(sources)}.`, secondary: isReported }]
      : [];
  const all = [...lines, ...where];
  return all.length > 0 ? all : [{ source: 'defaults', text: "That is the kubelet's default.", secondary: true }];
}

/** How an edit reaches the kubelet, where there is no one right value to set. */
function stepsToEdit(cli: CommandLine, kubelet: Kubelet, faults: Fault[]): Step[] {
  const objects = unique(
    faults.flatMap(({ source = '' }) => /^(kubelet|machine)config\/[^:]+/.exec(source)?.[0] ?? []),
  );
  const editable = objects.filter((object) => !/^machineconfig\/(rendered-|.*-generated-)/.test(object));
  if (kubelet.platform === 'openshift-4') {
    const description = "Make the change; the pool's nodes then reboot in turn";
    if (editable.length > 0) return editable.map((object) => ({ description, command: cli.command('edit', object) }));
    return [{ description: "Make the change in the pool's KubeletConfig: the operator rewrites the node's own files" }];
  }
  const inUnit = kubelet.pieces.some(
    ({ format, file }) => format === 'unit' && faults.some(({ source }) => source === file),
  );
  const restart = restartStep(kubelet);
  if (kubelet.platform === 'openshift-3' && kubelet.minor === 10 && faults.some(({ text }) => text.startsWith('"--'))) {
    const description =
      'Update the node to OpenShift 3.10.1 or later: earlier builds add these quotes themselves, around any value with < or *';
    return [{ description }, restart];
  }
  if (kubelet.platform === 'openshift-3')
    return [{ description: 'Make the change under kubeletArguments in node-config.yaml' }, restart];
  return [inUnit ? { ...restart, command: `systemctl daemon-reload && ${restart.command ?? ''}` } : restart];
}

function fixOf(view: View, cli: CommandLine, kubelet: Kubelet, faults: Fault[]): Fix {
  const advice = unique(faults.map((fault) => fault.advice));
  const own = [
    ...new Map(faults.flatMap(({ steps = [] }) => steps).map((step) => [JSON.stringify(step), step])).values(),
  ];
  const settings =
    faults.every(({ set }) => set) && (Object.assign({}, ...faults.map(({ set }) => set)) as Record<string, unknown>);
  const apply = settings
    ? stepsToSet(view, cli, kubelet, settings)
    : own.length > 0
      ? own.map(({ description, words }) => ({ description, command: words && cli.command(...words) }))
      : stepsToEdit(cli, kubelet, faults);
  const isOpenShift4 = kubelet.platform === 'openshift-4';
  return {
    summary: advice.length > 1 ? 'Correct each of them' : advice.join(),
    access: isOpenShift4 ? 'cluster' : 'node',
    disruptive: isOpenShift4 && !own.some(({ words }) => words?.[0] === 'describe'),
    ...(faults.every((fault) => severityOf(fault) === 'note' && fault.set) && { preventive: true }),
    steps: [...(advice.length > 1 ? advice.map((description) => ({ description })) : []), ...apply],
  };
}

/** One finding for each code and severity, worst first. A fault that two inputs both show is told once. */
export function findingsOf(view: View, cli: CommandLine, kubelet: Kubelet, faults: Fault[]): Finding[] {
  const distinct = [...groupBy(faults, ({ text }) => text).values()].flatMap((same) => same.slice(0, 1));
  const groups = [...groupBy(distinct, (fault) => `${fault.code} ${severityOf(fault)}`).values()] as [
    Fault,
    ...Fault[],
  ][];
  const findings = groups.map((group) => {
    const summary = summaryOf(group);
    return legacyToFinding(`kubelet/${group[0].code}`, {
      severity: severityOf(group[0]),
      confidence: group.every(({ likely }) => likely) ? 'likely' : 'confirmed',
      summary,
      details: {
        fields: unique(group.flatMap(({ fields }) => fields)),
        stopsKubelet: group.some(({ stops }) => stops),
      },
      culprits: [
        ...new Map(group.flatMap(({ culprit }) => (culprit ? [[culprit.name, culprit] as const] : []))).values(),
      ],
      evidence: evidenceOf(group, summary),
      fixes: [fixOf(view, cli, kubelet, group)],
    });
  });
  return findings.sort(byGravity);
}
