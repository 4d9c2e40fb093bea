import type { Requirement } from '../../kube/objects/metadata';
import { formatSelector, meets, requirementsOf } from '../../kube/selectors';
import type { Fix } from '../../model/report';
import type { NodeInfo } from '../../scheduler/cluster';
import { requiredNodeAffinity } from '../../scheduler/filters/node-affinity';
import { ofKind } from '../../scheduler/obstacle';
import { listed, type Evidence } from '../authoring';
import { defineWall, nodesOf, remark, type FindingDraft } from '../filter-failure';
import { legacyAdvise } from '../legacy/advice';
import { legacyReplacePod } from '../legacy/change-pod';
import type { SchedulingDiagnosis } from './assessment';
import { formatLabel, unmetOf } from './describe';
import { injectionOf, type Injection } from './injected-selector';
import { nearLabels, valuesOf } from './near-labels';
import type { FilterFailure } from './walls';

const isMetBy = (requirement: Requirement, { node: { metadata } }: NodeInfo): boolean =>
  meets(requirement, requirement.key === 'metadata.name' ? { 'metadata.name': metadata.name } : metadata.labels);

/** What the pod asks of a node, in words. */
function demandsOf({ pod: { spec } }: SchedulingDiagnosis): string {
  const terms = (requiredNodeAffinity(spec)?.nodeSelectorTerms ?? []).map(
    ({ matchExpressions = [], matchFields = [] }) =>
      [...matchExpressions, ...matchFields].map(formatLabel).join(' and ') || 'an empty term',
  );
  const selector = requirementsOf({ matchLabels: spec.nodeSelector }).map(formatLabel).join(', ');
  return [selector && `node selector (${selector})`, terms.length > 0 && `node affinity (${terms.join('; or ')})`]
    .filter(Boolean)
    .join(' and ');
}

function whatNodesHave(requirement: Requirement, nodes: readonly NodeInfo[]): Evidence {
  const { key } = requirement;
  const near = nearLabels(requirement, nodes).map((label) => `${label.key}=${label.value || '""'}`);
  const values = valuesOf(key, nodes).map((value) => value || '""');
  if (key === 'metadata.name') return remark('No node has that name.', 'nodes');
  const has =
    values.length > 0 ? `The nodes' values of ${key} are ${listed(values.sort())}.` : `No node has the label ${key}.`;
  return remark(near.length > 0 ? `${has} Was ${listed(near, 2, 'or')} meant?` : has, 'nodes');
}

function injectionFix({ ctx }: SchedulingDiagnosis, { annotation, origin }: Injection): Fix {
  const { cli, pod } = ctx;
  if (!annotation) return legacyAdvise('cluster', `Change the selector that is added by ${origin}`);
  const command = cli.command('annotate', 'namespace', pod.metadata.namespace ?? '', `${annotation}=`, '--overwrite');
  // A bare pod's copy would bring the added selector along.
  const again =
    ctx.owners.length > 0 ? legacyReplacePod(ctx) : [{ description: 'Create the pod again from its manifest' }];
  return legacyAdvise(
    'cluster',
    "Clear the project's node selector, if its pods may run anywhere",
    { description: 'Clear it', command },
    ...again,
  );
}

function asSaid(assessment: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  const { pod, ctx, said } = assessment;
  const { places, one } = nodesOf(wall);
  const demands = demandsOf(assessment) || 'node selector or node affinity';
  const selector = formatSelector({ matchLabels: pod.spec.nodeSelector });
  const command = ctx.cli.command('get', 'nodes', ...(selector ? ['-l', selector] : ['--show-labels']));
  const isAll = said?.reasons.length === 1;
  const isEnforced = wall.reasons.some(({ text }) => text.includes('scheduler-enforced'));
  return {
    summary: isEnforced
      ? `${places} ${one ? 'is' : 'are'} excluded by a node affinity that the scheduler's profile adds.`
      : isAll
        ? `No node matches its ${demands}.`
        : `${places} ${one ? 'does' : 'do'} not match its ${demands}.`,
    fixes: [
      legacyAdvise('namespace', 'Check those labels for a slip, and correct or remove them'),
      legacyAdvise('cluster', 'See which nodes match, and label one', { description: 'List the nodes', command }),
    ],
  };
}

function tell(assessment: SchedulingDiagnosis, wall: FilterFailure): FindingDraft {
  if (wall.reasons.length > 0) return asSaid(assessment, wall);
  const { nodes } = assessment.cluster;
  const misses = assessment.verdicts.flatMap(({ obstacles }) => ofKind(obstacles, 'node-affinity').map(unmetOf));
  const [closest = []] = misses.sort((a, b) => a.length - b.length);
  const nowhere = closest.filter((requirement) => !nodes.some((info) => isMetBy(requirement, info)));
  const injection = injectionOf(assessment.ctx);
  const isInjected = injection && misses.flat().some(({ key }) => injection.keys.includes(key));
  const conflict =
    closest.length > 0
      ? 'Each of these is met by some node, but no node meets them together.'
      : 'An empty term matches no node.';
  return {
    summary: `No node matches its ${demandsOf(assessment)}.`,
    details: { unmet: closest.map(formatLabel) },
    culprits: isInjected && injection.culprit ? [injection.culprit] : [],
    evidence:
      nowhere.length > 0
        ? nowhere.slice(0, 3).map((requirement) => whatNodesHave(requirement, nodes))
        : [remark(conflict, 'nodes')],
    fixes: [
      isInjected ? injectionFix(assessment, injection) : legacyAdvise('namespace', 'Select labels that a node has'),
    ],
  };
}

export const nodeAffinity = defineWall(
  {
    code: 'scheduling/node-affinity',
    title: "No node matches the pod's node selector and required node affinity.",
    explain:
      'A node must have every label of `nodeSelector`, with exactly that value (an empty value is a value), and meet every requirement of at least one affinity term. Where some nodes match, the others are mere background, and the cause is what stops the pod on those that do.\n\nOpenShift adds the selector of the project, or else the cluster default, to each pod; a RuntimeClass can add one too. No change to the workload removes those.',
    details: { unmet: 'The requirements that the closest node fails.' },
  },
  tell,
);
