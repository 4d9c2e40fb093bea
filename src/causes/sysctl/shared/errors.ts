import { matchError, type MatchedError, type ReportedError } from '../../../facts/errors';
import { sandboxErrorOf, type SandboxError } from '../../../facts/sandbox-error';
import { eventText, isSameSysctl, normaliseSysctl } from '../../../kube';
import type { MessageRow } from '../../../messages/match';
import { SYSCTL_REJECTIONS, SYSCTL_WRITE_ERRORS } from '../../../messages/sysctl';
import type { PodContext } from '../../authoring';
import { requestedSysctls } from './requested';

export type SysctlRejection = MatchedError<MessageRow> & { name: string };

export function rejectionIn(ctx: PodContext, reported: ReportedError): SysctlRejection | undefined {
  const error = matchError(ctx, SYSCTL_REJECTIONS, reported);
  return error.groups.name ? { ...error, name: error.groups.name } : undefined;
}

/** A kubelet names only the first sysctl that it rejects. */
export function kubeletRejection(ctx: PodContext): SysctlRejection | undefined {
  const { status } = ctx.pod;
  const event = ctx.events.findLast(({ reason }) => reason === 'SysctlForbidden');
  const text = (status.reason === 'SysctlForbidden' ? status.message : undefined) ?? (event && eventText(event));
  return text ? rejectionIn(ctx, { source: 'kubelet', text }) : undefined;
}

/** The sandbox error, if it has this code and is about writing one of the pod's sysctls. */
export function failedWrite(ctx: PodContext, code: string): (SandboxError & { name: string }) | undefined {
  const error = sandboxErrorOf(ctx);
  if (!error) return undefined;
  const { row, groups } = matchError(ctx, SYSCTL_WRITE_ERRORS, error);
  if (row?.code !== code || !groups.name) return undefined;
  const [name, requested] = [normaliseSysctl(groups.name), requestedSysctls(ctx)];
  // A paste shows no sysctls, and network plugins write some of their own.
  const mayBeUnseen = requested.length === 0 && error.code === 'sandbox/runtime' && !row.mustBeRequested;
  return mayBeUnseen || requested.some((sysctl) => isSameSysctl(sysctl.name, name)) ? { ...error, name } : undefined;
}
