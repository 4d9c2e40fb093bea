import { CAUSES } from '../causes/catalogue';
import { checkExpected, checkKubelet } from '../kubelet/checks';
import { checkKubeletConfigs } from '../kubelet/checks/openshift';
import { compareWithinPools, poolOf, type Agreement } from '../kubelet/drift';
import { inputsIn, splitByKubelet } from '../kubelet/inputs';
import { assemble, kubeletName, type Kubelet } from '../kubelet/kubelet';
import { defaultOf, definitionOf } from '../kubelet/table';
import { textIn } from '../kubelet/values';
import { compareText } from '../model/refs';
import { SEVERITIES, type Finding, type KubeletReport, type Setting } from '../model/report';
import type { Snapshot } from '../snapshot/snapshot';
import { View } from '../snapshot/view';
import type { CommandLine } from '../text/command-line';
import { listed } from '../text/prose';
import { toCandidate, toFinding } from './findings';
import { kubeletSubjectsOf } from './node-flags-subjects';
import { reportOf, type Answer, type Question } from './question';
import { rank } from './rank';

function settingsOf({ effective, likelyMinor }: Kubelet): Setting[] {
  const settings = [...effective].flatMap(([key, { value, origin, source, assumed }]): Setting[] => {
    const definition = definitionOf(key);
    if (assumed) return [];
    if (!definition) return [{ field: key, value, origin, source }];
    const { field, flag, decisive } = definition;
    // Some defaults follow other settings, or whether there is a config file.
    const byDefault = origin === 'default' ? value : defaultOf(definition, likelyMinor);
    return [{ field, flag: flag && `--${flag}`, value, default: byDefault ?? undefined, origin, source, decisive }];
  });
  const order = ({ field, flag = '' }: Setting): string => field?.toLowerCase() ?? `~${flag}`;
  return settings.sort((a, b) => compareText(order(a), order(b)));
}

/** Says what would have changed the answer, and was not at hand. */
function noteGaps(view: View, kubelet: Kubelet, findings: Finding[]): void {
  const { name, sources, observed, isComplete, merged, declared, process, logged, files, minor } = kubelet;
  const lacks = (what: string): void =>
    view.note({ resource: 'kubelet files', reason: 'not-collected', message: `The input lacks ${what}.` });
  for (const { file, problem = 'its format is not known' } of sources.filter(({ format }) => format === 'unreadable')) {
    view.note({ resource: 'kubelet files', reason: 'unreadable', message: `${file} cannot be read: ${problem}.` });
  }
  if (minor === undefined && findings.some(({ code }) => code === 'kubelet/removed-flag')) {
    lacks("the kubelet's version, which decides whether those flags stop it; give it with --kubelet-version");
  }
  if (observed) return;
  const line = process ?? declared;
  const hasFiles = files.length > 0 || line !== undefined;
  if (name !== undefined && !isComplete && !hasFiles && kubelet.node) view.get('NodeConfigz', name);
  else if (!isComplete && kubelet.platform === 'openshift-3') lacks('node-config.yaml; add it with another --from');
  else if (!isComplete)
    lacks(`${textIn(merged, '--config') || "the kubelet's config file"}; add it with another --from`);
  else if (!line && !logged && kubelet.platform !== 'openshift-4')
    lacks("the kubelet's flags, which beat its files; add its ps line with another --from");
  const dropIns = textIn(merged, '--config-dir');
  if (dropIns && kubelet.configs.dropIns.length === 0)
    lacks(`any drop-ins of ${dropIns}; add that folder with another --from`);
  const unresolved = [...(line?.unresolved ?? [])].filter((key) => !merged.has(key) && definitionOf(key)?.decisive);
  if (unresolved.length > 0) lacks(`the value of ${listed(unresolved)}, which the unit takes from a file on the node`);
}

function reportOn(view: View, cli: CommandLine, kubelet: Kubelet, peers?: Agreement): KubeletReport {
  const { name, node, version, platform, sources } = kubelet;
  const expected = splitByKubelet(inputsIn(view, true)).map((own) =>
    assemble({ node, version, platform, sources: own }),
  );
  const problems = [
    ...checkKubelet(kubelet),
    ...checkKubeletConfigs(view, kubelet),
    ...expected.flatMap((one) => checkExpected(one, kubelet)),
  ];
  const candidates = CAUSES.flatMap((cause) =>
    [cause.detectInKubelet?.({ kubelet, problems, peers }, cause.code) ?? []]
      .flat()
      .map((found) => toCandidate(cause, found)),
  );
  const findings = rank(candidates).map((found) => toFinding(found, { view }, cli));
  noteGaps(view, kubelet, findings);
  return {
    node: name,
    version,
    pool: poolOf(kubelet),
    sources: [...new Set(sources.map(({ file }) => file))],
    settings: settingsOf(kubelet),
    findings,
    gaps: view.gaps,
    differs: peers?.keys.length ? peers.keys : undefined,
  };
}

function worstFirst(a: KubeletReport, b: KubeletReport): number {
  const place = ({ findings }: KubeletReport): number => SEVERITIES.indexOf(findings[0]?.severity ?? 'note');
  return place(a) - place(b) || compareText(a.node ?? '', b.node ?? '');
}

/** @param version the kubelet version to judge by, in place of each node's own */
export function nodeFlags(
  snapshot: Snapshot,
  cli: CommandLine,
  question: Question,
  version?: string,
): Answer<KubeletReport> {
  const shared = new View(snapshot);
  const { subjects, unanswered } = kubeletSubjectsOf(snapshot, shared, question);
  const isExpecting = inputsIn(shared, true).length > 0;
  const kubelets = subjects.map(({ view, inputs }) => ({ view, kubelet: assemble({ ...inputs, version }) }));
  const pools = compareWithinPools(kubelets.map(({ kubelet }) => kubelet).filter(({ isComplete }) => isComplete));
  const peersOf = new Map(pools.flatMap((pool) => pool.groups.flat().map((kubelet) => [kubelet, pool] as const)));
  // A kubelet of which nothing is known must not pass for one that is in order.
  const reasons: string[] = [];
  const reports = kubelets.map(({ view, kubelet }) => {
    const report = reportOn(view, cli, kubelet, peersOf.get(kubelet));
    const isKnown = isExpecting ? kubelet.isComplete : kubelet.sources.some(({ format }) => format !== 'unreadable');
    if (!isKnown && report.findings.length === 0)
      reasons.push(report.gaps[0]?.message ?? `Nothing is known of ${kubeletName(kubelet)}.`);
    return report;
  });
  const areAllUnknown = reasons.length === reports.length;
  const failures = question.targets.length > 0 ? reasons : reasons.slice(0, areAllUnknown ? 1 : 0);
  const items = areAllUnknown ? [] : reports.sort(worstFirst);
  return {
    report: reportOf(snapshot, 'KubeletReportList', items, shared.gaps),
    blocked: items.some(({ findings }) => findings.some(({ severity }) => severity === 'blocker')),
    unanswered: [...new Set([...unanswered, ...failures])],
  };
}
