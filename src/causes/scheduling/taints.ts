import { groupBy } from '../../kube/group-by';
import type { Taint } from '../../kube/objects/node';
import { formatTaint } from '../../kube/selectors';
import type { Fix } from '../../model/report';
import { ofKind } from '../../scheduler/obstacle';
import { formatDuration, listed, refTo } from '../authoring';
import { defineWall, nodesOf, remark, type FindingDraft } from '../filter-failure';
import { legacyAdvise } from '../legacy/advice';
import type { SchedulingDiagnosis } from './assessment';
import { checkedFixes } from './checked-fixes';
import { isControlPlaneTaint, stateBehind } from './codes';
import { obstaclesAt, type FilterFailure } from './walls';

const TAINT_COLUMNS = 'custom-columns=NAME:.metadata.name,TAINTS:.spec.taints[*].key';

const listTaints = ({ ctx: { cli } }: SchedulingDiagnosis, summary: string): Fix =>
  legacyAdvise('cluster', summary, {
    description: "List the nodes' taints",
    command: cli.command('get', 'nodes', '-o', TAINT_COLUMNS),
  });

/** The scheduler's message gives no effect. */
const nameOf = (taint: Taint): string => formatTaint(taint).replace(/:$/, '');

/** The commonest first. */
function taintsAt(wall: FilterFailure): Taint[] {
  const seen = ofKind(obstaclesAt(wall), 'taint').map(({ taint }) => taint);
  const said = wall.reasons.flatMap(({ taint }) => (taint ? { ...taint, effect: '' } : []));
  return [...groupBy(seen.length > 0 ? seen : said, nameOf).values()]
    .sort((a, b) => b.length - a.length)
    .flatMap((same) => same.slice(0, 1));
}

function unnamed(assessment: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const { places, one } = nodesOf(wall);
  const text =
    "The scheduler does not name it. It may be disk or memory pressure, a node that is not ready, a reserved pool, or just the control plane's.";
  return {
    summary: `${places} ${one ? 'has' : 'have'} a taint that the pod does not tolerate.`,
    evidence: [remark(text)],
    fixes: [
      listTaints(
        assessment,
        'Look up the taint; one that starts with node.kubernetes.io/ is a fault of the node, and must not be tolerated',
      ),
    ],
  };
}

function controlPlaneFixes(assessment: SchedulingDiagnosis, wall: FilterFailure): Fix[] {
  const hasWorkers = assessment.verdicts.some(({ info }) => !info.node.spec.taints?.some(isControlPlaneTaint));
  const first = hasWorkers
    ? legacyAdvise('namespace', 'Let it onto a worker node, by changing what it selects')
    : legacyAdvise('cluster', 'Add a worker node');
  // Running on the control plane is an administrator's decision, whoever is able to make the change.
  return [first, ...checkedFixes(assessment, wall).map((fix): Fix => ({ ...fix, access: 'cluster' }))];
}

function tell(assessment: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const taints = taintsAt(wall);
  const [taint] = taints;
  if (!taint) return unnamed(assessment, wall);
  const { places, one } = nodesOf(wall);
  const names = listed(taints.map(nameOf), 3);
  const told = {
    summary: `It does not tolerate the ${taints.length > 1 ? 'taints' : 'taint'} ${names} on ${places}${one || wall.verdicts.length < 3 ? '' : ' that it could use'}.`,
    details: { taints: taints.map(nameOf) },
    culprits: wall.verdicts.map(({ info }) => refTo(info.node)),
  };
  const state = stateBehind(taint);
  if (state) {
    const evidence = [remark(`${taint.key} on a node means that ${state}. Tolerating it mends nothing.`)];
    return {
      ...told,
      evidence,
      fault: `taint ${taint.key}`,
      fixes: [listTaints(assessment, 'Mend the node; whoever set the taint then removes it')],
    };
  }
  if (taints.some(isControlPlaneTaint)) {
    const evidence = [remark('That taint keeps ordinary pods off the control plane.')];
    return { ...told, evidence, hasChecked: true, fixes: controlPlaneFixes(assessment, wall) };
  }
  const toleration = JSON.stringify(
    taint.value ? { key: taint.key, value: taint.value } : { key: taint.key, operator: 'Exists' },
  );
  return { ...told, fixes: [legacyAdvise('namespace', `Add the toleration ${toleration}, if the pod belongs there`)] };
}

export const taint = defineWall(
  {
    code: 'scheduling/taint',
    title: 'The nodes that the pod could use have a taint that it does not tolerate.',
    explain:
      "A NoSchedule or NoExecute taint keeps every pod without a matching toleration off a node. The scheduler names only a node's first such taint, and since Kubernetes 1.34.2 none, so the taints are read from the nodes. Without the right to read them, a hidden taint may as well be disk or memory pressure.\n\nThe control plane's taint is reported only when no other node is left. Taints that stand for pressure or for a node that is not ready are reported under `node/`.",
    details: { taints: 'The taints, the commonest first. Absent where they are unknown.' },
  },
  tell,
);

function tellCordon({ ctx: { view, cli } }: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const { places, one } = nodesOf(wall);
  const nodes = wall.verdicts.map(({ info }) => info.node);
  const evidence = nodes.slice(0, 3).flatMap(({ metadata: { name, annotations }, spec }) => {
    const age = view.age(spec.taints?.find(({ key }) => key.endsWith('/unschedulable'))?.timeAdded);
    const update = annotations?.['machineconfiguration.openshift.io/state'];
    return [
      ...(age === undefined ? [] : [`${name} was cordoned ${formatDuration(age)} ago.`]),
      ...(update && update !== 'Done'
        ? [`The machine config operator is updating ${name} (${update}), and uncordons it when done.`]
        : []),
    ].map((text) => remark(text, `node/${name}`));
  });
  const step = { description: 'Look for SchedulingDisabled', command: cli.command('get', 'nodes') };
  return {
    summary: `${places}, which it could otherwise use, ${one ? 'is' : 'are'} cordoned.`,
    details: { nodes: nodes.map(({ metadata }) => metadata.name) },
    fault: `cordon ${places}`,
    culprits: nodes.map(refTo),
    evidence,
    fixes: [legacyAdvise('cluster', `Uncordon ${one ? 'it' : 'them'} once the maintenance is over`, step)],
  };
}

export const cordon = defineWall(
  {
    code: 'scheduling/cordon',
    title: 'The nodes that the pod could use are cordoned.',
    explain:
      'A cordon or a drain sets `spec.unschedulable` on a node, which then shows as SchedulingDisabled and takes no new pod. Upgrades and autoscalers cordon nodes too, and undo it themselves, so find out who did it before you uncordon.',
    details: { nodes: 'The cordoned nodes, where they could be read.' },
  },
  tellCordon,
);
