import { allStatuses, containerOf, eventText, isPlainWait, type ContainerStatus, type Event } from '../kube';
import { START_ERRORS, type ContainerRow } from '../messages/container';
import { memoize, type PodContext } from './context';
import { currentError, errorOfEvent, type MatchedError } from './errors';

/** Why the kubelet or the runtime could not start a container whose image is there. */
export type StartError = MatchedError<ContainerRow> & { container: string };

const FAILS =
  /^(CreateContainer(Config)?Error|RunContainerError|(Pre|Post)(Create|Start)HookError|VerifyNonRootError|StartError|ContainerCannotRun)\b/;

const isStartFailure = (event: Event): boolean =>
  event.reason === 'FailedPostStartHook' ||
  (/^Failed(Sync|Validation)?$/.test(event.reason) &&
    /^Error: |^Failed to (start|create) (docker )?container|"StartContainer"/.test(eventText(event)) &&
    !/ErrImage|ImagePullBackOff|InvalidImageName|ImageInspectError|RegistryUnavailable|SignatureValidation|CrashLoopBackOff|"POD"/.test(
      event.message,
    ));

/** The failure that the container is in, or is backing off from. */
export function failureToStart({
  state,
  lastState,
}: ContainerStatus): { reason?: string; message?: string } | undefined {
  const current =
    state?.waiting?.reason === 'CrashLoopBackOff' ? lastState?.terminated : (state?.waiting ?? state?.terminated);
  return FAILS.test(current?.reason ?? '') ? current : undefined;
}

function errorOf(ctx: PodContext, status: ContainerStatus, isOnly: boolean): StartError | undefined {
  const { name, state } = status;
  const failure = failureToStart(status);
  const isWaiting = state?.waiting && isPlainWait(state.waiting.reason);
  if (!failure && !isWaiting) return undefined;
  const own = ctx.events.filter((event) => (containerOf(event) ?? (failure || isOnly ? name : '')) === name);
  const sinceStart = failure ? own : own.slice(own.findLastIndex(({ reason }) => reason === 'Started') + 1);
  const { reason, message = '' } = failure ?? {};
  const source = `container ${name}`;
  const error = currentError(ctx, START_ERRORS, [
    ...(reason ? [{ source, text: reason }] : []),
    ...sinceStart.filter(isStartFailure).map(errorOfEvent),
    ...(message && !message.startsWith('PostStartHook failed') ? [{ source, text: message }] : []),
  ]);
  return error && { ...error, container: name };
}

export const startErrorsOf = memoize((ctx): StartError[] => {
  const statuses = allStatuses(ctx.pod);
  return statuses.flatMap((status) => errorOf(ctx, status, statuses.length === 1) ?? []);
});
