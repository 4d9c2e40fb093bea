import { defineCause, refTo, secondary, type Detection } from '../authoring';
import { remark } from '../filter-failure';
import { legacyAdvise } from '../legacy/advice';
import { assess, type SchedulingDiagnosis } from './assessment';
import { podNames } from './describe';
import { nodeTable } from './node-table';

function foreseen({ verdicts, forecast }: SchedulingDiagnosis): Detection {
  return {
    summary: 'It fits only by evicting pods of lower priority.',
    severity: 'warning',
    evidence: nodeTable(verdicts, `Without that, ${forecast?.placed ?? 0} of ${forecast?.wanted ?? 1} would fit:`),
    fixes: [legacyAdvise('cluster', 'Add room first, to spare those pods')],
  };
}

export const preempting = defineCause({
  code: 'scheduling/preempting',
  title: 'The pod waits while pods of lower priority are evicted for it.',
  explain:
    'The scheduler has promised the pod a node (`status.nominatedNodeName`) and deleted pods of lower priority there. It is placed when they are gone, which takes up to their termination grace period. This is a note until `--stuck-after` has passed; after that, a victim is probably held by a finalizer or a dead kubelet.',
  details: { node: 'The nominated node.' },
  stage: 'scheduling',
  detect(subject) {
    const assessment = assess(subject);
    if (assessment?.forecast?.preempts) return foreseen(assessment);
    if (!assessment?.preemption) return undefined;
    const { node, victims } = assessment.preemption;
    const lingering = victims.slice(0, 3).map((pod) => {
      const { finalizers = [], deletionGracePeriodSeconds = 0 } = pod.metadata;
      const held = finalizers.length > 0 ? `, and has the finalizer ${finalizers.join(', ')}` : '';
      return remark(`${podNames([pod])} is terminating, with a grace period of ${deletionGracePeriodSeconds}s${held}.`);
    });
    const [victim] = victims;
    const command = victim
      ? subject.cli.on('describe', victim)
      : subject.cli.command('get', 'pods', '-A', '--field-selector', `spec.nodeName=${node}`);
    return {
      summary: `It is promised ${node}, and waits for ${victim ? podNames(victims) : 'pods of lower priority'} to leave.`,
      transient: true,
      details: { node },
      culprits: victims.map(refTo),
      evidence: [
        remark(`status.nominatedNodeName is ${node}.`, 'pod'),
        ...lingering,
        ...(assessment.said ? [secondary(assessment.said.quote)] : []),
      ],
      fixes: [
        legacyAdvise(
          victim?.metadata.namespace === subject.pod.metadata.namespace ? 'namespace' : 'cluster',
          'Wait, and look at the evicted pods if they do not go',
          { description: 'See what holds them up', command },
        ),
      ],
    };
  },
});
