import { quoteEvent } from '../../evidence/quote';
import { describeExit, lastExit, logStep } from '../../facts/exits';
import { isControlledBy } from '../../kube/owners';
import { hasStarted } from '../../kube/stages';
import { isConditionTrue, isTerminal, isTerminating } from '../../kube/status';
import { refTo } from '../../model/refs';
import { advise, observed } from '../advice';
import { defineCause } from '../cause';
import { isOutdated, ordinalOf } from './outdated-pod';
import { podsOfWorkload } from './own-pods';

export const waitingForReady = defineCause({
  code: 'workload/waiting-for-ready',
  title: 'A StatefulSet waits for an earlier pod to be Ready.',
  explain:
    'With podManagementPolicy OrderedReady, the default, a StatefulSet creates a pod only when all before it are ' +
    'Ready. An earlier pod that has started, but crashes or fails its readiness probe, holds up the rest. Members ' +
    'that become Ready only with a quorum need podManagementPolicy: Parallel, which cannot be set on a StatefulSet ' +
    'that exists.',
  details: { pod: 'The pod that is not Ready.' },
  stage: 'creation',
  detect(subject) {
    const { exists, predicted, owners, view, cli } = subject;
    const [set] = owners;
    if (exists || predicted || set?.kind !== 'StatefulSet' || set.spec.podManagementPolicy === 'Parallel')
      return undefined;
    const [pod] = podsOfWorkload(subject)
      .filter((one) => isControlledBy(one, set) && ordinalOf(one) < ordinalOf(subject.pod))
      .filter((one) => !isConditionTrue(one, 'Ready') && !isTerminating(one) && !isTerminal(one))
      .sort((a, b) => ordinalOf(a) - ordinalOf(b));
    if (!pod || !hasStarted(pod)) return undefined;
    const { name } = pod.metadata;
    const status = pod.status.containerStatuses?.find(({ ready }) => !ready);
    const exit = status && lastExit(status);
    const probe = view.eventsOf(pod).items.findLast(({ reason }) => reason === 'Unhealthy');
    const state = status
      ? `Its container ${status.name} ${exit ? describeExit(exit) : 'runs, and is not ready'}.`
      : 'One of its readiness gates is not met.';
    const replace = { description: 'Delete it', command: cli.on('delete', pod, '--wait=false') };
    const logs = status
      ? [logStep({ ...subject, pod }, status.name, exit !== undefined && status.state?.running !== undefined)]
      : [];
    return {
      summary: `The StatefulSet creates ${subject.pod.metadata.name} only once ${name} is Ready.`,
      transient: true,
      rank: -1,
      details: { pod: name },
      culprits: [refTo(pod)],
      evidence: [observed(`pod/${name}`, state), ...(probe ? [quoteEvent(probe)] : [])],
      fixes: [
        ...(isOutdated(pod, set)
          ? [{ ...advise('namespace', `Delete ${name}, which is from an older template`, replace), disruptive: true }]
          : []),
        advise('namespace', `Find out why ${name} is not Ready`, ...logs),
      ],
    };
  },
});
