import { quote, quoteEvent } from '../evidence/quote';
import { containerOf, eventText } from '../kube/events';
import type { Event } from '../kube/objects/event';
import type { ContainerStatus } from '../kube/objects/pod';
import { isPlainWait } from '../kube/stages';
import { allStatuses } from '../kube/status';
import { unescaped } from '../messages/match';
import type { Evidence } from '../model/report';
import type { PodContext } from './context';

/** Why the kubelet or the runtime could not start a container whose image is there. */
export interface StartError {
  container: string;
  text: string;
  evidence: Evidence;
}

const FAILS =
  /^(CreateContainer(Config)?Error|RunContainerError|(Pre|Post)(Create|Start)HookError|VerifyNonRootError|StartError|ContainerCannotRun)\b/;
/** What follows from an earlier try that timed out, and must not hide it. */
const AFTERMATH = /is reserved|already in use by/;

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

function errorOf({ events }: PodContext, status: ContainerStatus, isOnly: boolean): StartError | undefined {
  const { name, state } = status;
  const failure = failureToStart(status);
  const mayBeUntold = state?.waiting && isPlainWait(state.waiting.reason);
  if (!failure && !mayBeUntold) return undefined;
  const own = events.filter((event) => (containerOf(event) ?? (failure || isOnly ? name : '')) === name);
  const sinceStart = failure ? own : own.slice(own.findLastIndex(({ reason }) => reason === 'Started') + 1);
  const told = [
    ...sinceStart.filter(isStartFailure).map((event) => ({ text: eventText(event), evidence: quoteEvent(event) })),
    ...(failure?.message && !/^PostStartHook failed/.test(failure.message)
      ? [{ text: failure.message, evidence: quote(`container ${name}`, failure.message) }]
      : []),
  ];
  const bare =
    failure?.reason === undefined
      ? undefined
      : { text: failure.reason, evidence: quote(`container ${name}`, failure.reason) };
  const error =
    told.findLast(({ text }) => !AFTERMATH.test(text) && !FAILS.test(text.replace(/^Error: (?=\w+$)/, ''))) ??
    told.at(-1) ??
    bare;
  return error && { container: name, text: unescaped(error.text), evidence: error.evidence };
}

export function startErrorsOf(ctx: PodContext): StartError[] {
  const statuses = allStatuses(ctx.pod);
  return statuses.flatMap((status) => errorOf(ctx, status, statuses.length === 1) ?? []);
}
