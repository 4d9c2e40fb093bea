import { wasRejectedByKubelet } from '../../kube/stages';
import { MINUTE, SECOND, formatDuration, parseTime } from '../../kube/time';
import { advise, observed } from '../advice';
import { defineCause } from '../cause';
import { podsOfWorkload, selectorOf } from './own-pods';

const FEWEST_PODS = 10;
/** A DaemonSet waits up to 15 minutes before it replaces a refused pod. */
const LULL = 15 * MINUTE;

export const storm = defineCause({
  code: 'workload/storm',
  title: 'Refused pods are multiplying.',
  explain:
    'A ReplicaSet replaces a refused pod at once, and the scheduler sends the new one to the same node. Hundreds of ' +
    'Failed pods a minute can pile up in etcd, since they are collected only when the cluster has 12,500. Mending ' +
    'the cause stops the storm and leaves the pods, which must be deleted.',
  details: { pods: 'How many refused pods there are.', perMinute: 'How many were created in a minute, on average.' },
  stage: 'containers',
  detect(subject) {
    const { pod, owners, view, cli, stage } = subject;
    const top = owners.at(-1);
    const labels = selectorOf(subject);
    if (!top || !labels || !wasRejectedByKubelet(pod)) return undefined;
    const refused = podsOfWorkload(subject).filter(wasRejectedByKubelet);
    if (refused.length < FEWEST_PODS) return undefined;
    const times = refused.flatMap(({ metadata }) => parseTime(metadata.creationTimestamp) ?? []).sort((a, b) => a - b);
    const [first = 0, last = 0] = [times[0], times.at(-1)];
    const span = Math.max(last - first, SECOND);
    const perMinute = Math.round((refused.length * MINUTE * 10) / span) / 10;
    const isOver = (view.age(last) ?? 0) > LULL;
    const scope = ['-n', pod.metadata.namespace ?? 'default', '-l', labels, '--field-selector', 'status.phase=Failed'];
    const sweep = {
      description: 'Delete the failed pods',
      command: cli.command('delete', 'pods', ...scope, '--wait=false'),
    };
    const halt = { description: 'Scale it to zero', command: cli.on('scale', top, '--replicas', '0') };
    const resume = { description: `Scale it back to ${top.spec.replicas ?? 1} once the cause is mended.` };
    const canHalt = !isOver && top.spec.replicas !== undefined;
    return {
      summary: isOver
        ? `${refused.length} refused pods have piled up.`
        : `Refused pods are multiplying: ${refused.length} so far, about ${perMinute >= 10 ? Math.round(perMinute) : perMinute} a minute.`,
      severity: 'warning',
      stage,
      details: { pods: refused.length, perMinute },
      evidence: [
        observed('pods', `They were created within ${formatDuration(span)}, and stay after the cause is mended.`),
      ],
      fixes: [
        advise('namespace', 'Delete them, once the cause is mended', sweep),
        ...(canHalt ? [{ ...advise('namespace', 'Stop the storm now', halt, sweep, resume), disruptive: true }] : []),
      ],
    };
  },
});
