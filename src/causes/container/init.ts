import { describeExit, lastExit, logEvidence, logStep, moreMemory, restartsOf } from '../../facts/exits';
import type { ContainerStatus } from '../../kube/objects/pod';
import { isSidecar } from '../../kube/requests';
import { wasRejectedByKubelet } from '../../kube/stages';
import { isTerminal } from '../../kube/status';
import { defineCause, formatDuration, observed, quoteEvent, type PodContext } from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyReplacePod } from '../legacy/change-pod';

export const isSidecarOf = ({ pod }: PodContext, { name }: ContainerStatus): boolean =>
  pod.spec.initContainers?.some((container) => container.name === name && isSidecar(container)) ?? false;

/** Init containers go one at a time: an ordinary one must end well, and a sidecar must be up. */
function currentInit(ctx: PodContext): ContainerStatus | undefined {
  if (wasRejectedByKubelet(ctx.pod)) return undefined;
  return ctx.pod.status.initContainerStatuses?.find((status) =>
    isSidecarOf(ctx, status)
      ? !(status.state?.running && status.started !== false)
      : status.state?.terminated?.exitCode !== 0,
  );
}

/** A run that follows a good one is no retry: init containers run again whenever the sandbox is made anew. */
function failedExit(ctx: PodContext, status: ContainerStatus): ReturnType<typeof lastExit> {
  const exit = lastExit(status);
  return exit?.exitCode === 0 && !isSidecarOf(ctx, status) ? undefined : exit;
}

export const initFailing = defineCause({
  code: 'container/init-failing',
  title: 'An init container fails.',
  explain:
    "A pod's containers start only after each init container has exited with 0, so the fault is in that container's " +
    'own program, and its log says why. The kubelet runs it again with pauses of up to 5 minutes, unless the ' +
    'restartPolicy is Never. The last lines of the log are shown, and are left out of saved files.',
  details: {
    container: "The init container's name.",
    exitCode: 'How it last ended.',
    restarts: 'How often it was restarted.',
  },
  stage: 'containers',
  detect(subject) {
    const status = currentInit(subject);
    const exit = status && failedExit(subject, status);
    if (!status || !exit) return undefined;
    const { name, restartCount: restarts = 0, state } = status;
    const isRetrying = state?.running !== undefined;
    const again = isTerminal(subject.pod) ? legacyReplacePod(subject) : [];
    return {
      summary: `Its init container ${name} ${describeExit(exit)}, so its other containers cannot start.`,
      details: { container: name, exitCode: exit.exitCode, restarts },
      evidence: [restartsOf(status), ...logEvidence(subject, name, isRetrying)],
      fixes: [
        ...moreMemory(subject, name, exit),
        legacyAdvise('namespace', `Mend what ${name} fails on`, logStep(subject, name, isRetrying), ...again),
      ],
    };
  },
});

export const initWaiting = defineCause({
  code: 'container/init-waiting',
  title: 'An init container is still running.',
  explain:
    'Nothing has failed: an init container has not ended, or a sidecar has not passed its startup probe. Most often ' +
    'it waits for a Service, a database or a migration. It is a note until the pod has made no progress for ' +
    '--stuck-after. A program that is meant to keep running needs restartPolicy: Always, which makes it a sidecar.',
  details: { container: "The init container's name." },
  stage: 'containers',
  detect(subject) {
    const status = currentInit(subject);
    if (!status?.state?.running || failedExit(subject, status)) return undefined;
    const { name } = status;
    const age = subject.view.age(status.state.running.startedAt);
    const sidecar = isSidecarOf(subject, status);
    const probe = sidecar ? subject.events.findLast(({ reason }) => reason === 'Unhealthy') : undefined;
    return {
      summary: sidecar
        ? `Its sidecar ${name} has not passed its startup probe.`
        : `Its init container ${name} has not finished.`,
      transient: true,
      details: { container: name },
      evidence: [
        observed(
          `container ${name}`,
          `It ${age === undefined ? 'is running' : `has run for ${formatDuration(age)}`}, and the other containers wait for it.`,
        ),
        ...(probe ? [quoteEvent(probe)] : []),
        ...(subject.overdue ? logEvidence(subject, name, false) : []),
      ],
      fixes: [legacyAdvise('namespace', `Find out what ${name} waits for`, logStep(subject, name, false))],
    };
  },
});
