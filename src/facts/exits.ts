import type { ContainerStatus } from '../kube';
import { failureToStart } from './start-errors';

export type Exit = NonNullable<NonNullable<ContainerStatus['state']>['terminated']>;

/** How the container's program last ended. The kubelet reports a container that it lost track of in the same way. */
export function lastExit(status: ContainerStatus): Exit | undefined {
  if (failureToStart(status)) return undefined;
  const { state, lastState } = status;
  const isBackingOff = state?.waiting?.reason === 'CrashLoopBackOff';
  const exit = state?.terminated ?? (isBackingOff || state?.running ? lastState?.terminated : undefined);
  return exit?.reason === 'ContainerStatusUnknown' ? undefined : (exit ?? (isBackingOff ? {} : undefined));
}
