import { describeExit } from '../../evidence/exits';
import { isTerminal } from '../../kube';
import { defineCause, fix, readLog, replacePod } from '../authoring';
import { logEvidence, moreMemory, restartsOf } from './shared/exits';
import { currentInit, failedExit } from './shared/init';

export default defineCause({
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
  detect(ctx) {
    const status = currentInit(ctx);
    const exit = status && failedExit(ctx, status);
    if (!status || !exit) return undefined;
    const { name, restartCount: restarts = 0, state } = status;
    const isRetrying = state?.running !== undefined;
    const again = isTerminal(ctx.pod) ? [replacePod] : [];
    return {
      summary: `Its init container ${name} ${describeExit(exit)}, so its other containers cannot start.`,
      basis: 'reported',
      details: { container: name, exitCode: exit.exitCode, restarts },
      evidence: [restartsOf(status), ...logEvidence(ctx, name, isRetrying)],
      fixes: [
        ...moreMemory(ctx, name, exit),
        fix('namespace', `Mend what ${name} fails on`, readLog(ctx.pod, name, isRetrying), ...again),
      ],
    };
  },
});
