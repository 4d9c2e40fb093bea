import { lastExit, type Exit } from '../../../facts/exits';
import { isSidecar, wasRejectedByKubelet, type ContainerStatus } from '../../../kube';
import type { PodContext } from '../../authoring';

export const isSidecarOf = ({ pod }: PodContext, { name }: ContainerStatus): boolean =>
  pod.spec.initContainers?.some((container) => container.name === name && isSidecar(container)) ?? false;

/** Init containers go one at a time: an ordinary one must end well, and a sidecar must be up. */
export function currentInit(ctx: PodContext): ContainerStatus | undefined {
  if (wasRejectedByKubelet(ctx.pod)) return undefined;
  return ctx.pod.status.initContainerStatuses?.find((status) =>
    isSidecarOf(ctx, status)
      ? !(status.state?.running && status.started !== false)
      : status.state?.terminated?.exitCode !== 0,
  );
}

/** A run that follows a good one is no retry: init containers run again whenever the sandbox is made anew. */
export function failedExit(ctx: PodContext, status: ContainerStatus): Exit | undefined {
  const exit = lastExit(status);
  return exit?.exitCode === 0 && !isSidecarOf(ctx, status) ? undefined : exit;
}
