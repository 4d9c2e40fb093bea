import { allStatuses, isBefore, type Event } from '../kube';
import { ADDRESS_ERRORS } from '../messages/cni';
import { SANDBOX_ERRORS, type SandboxRow } from '../messages/sandbox';
import { memoize } from './context';
import { currentError, errorOfEvent, matchError, type MatchedError } from './errors';

export type SandboxError = MatchedError<SandboxRow> & { code: string };

export const isSandboxFailure = ({ reason, message }: Event): boolean =>
  /^(FailedCreatePodSandBox|FailedCreatePodContainer|NetworkNotReady)$/.test(reason) ||
  (reason === 'FailedSync' && /SetupNetwork|CreatePodSandbox|"POD"|network is not ready/.test(message));

/** Why the pod's sandbox last failed, unless the pod has got further since. */
export const sandboxErrorOf = memoize((ctx): SandboxError | undefined => {
  const { events, pod, stage, exists } = ctx;
  if (!exists || !stage || isBefore('sandbox', stage)) return undefined;
  const inStatus = [pod.status.message, ...allStatuses(pod).map(({ state }) => state?.waiting?.message)]
    .map((text = '') => ({ source: 'status', text }))
    .filter(({ text }) => /pod sandbox|CreatePodSandbox|network is not ready/i.test(text));
  // OVN-Kubernetes gives its reason in an event of its own, and only a timeout to the runtime.
  const fromPlugin = events
    .filter(({ reason }) => reason.startsWith('ErrorAdding'))
    .map(errorOfEvent)
    .filter((error) => matchError(ctx, ADDRESS_ERRORS, error).row);
  const fromKubelet = events.filter(isSandboxFailure).map(errorOfEvent);
  const error = currentError(ctx, SANDBOX_ERRORS, [...inStatus, ...fromKubelet, ...fromPlugin]);
  return error && { ...error, code: error.row?.code ?? 'sandbox/runtime' };
});
