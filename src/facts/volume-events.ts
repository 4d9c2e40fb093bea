import { eventText, isBefore, mayBeAt, type Event, type Volume } from '../kube';
import { captured, matchMessage, unescaped } from '../messages/match';
import { CACHE_MISS, MOUNT_TIMEOUTS } from '../messages/volume';
import { claimNameOf } from '../scheduler/claims';
import type { PodContext } from './context';
import { isSandboxFailure } from './sandbox-error';

const FAILURES = /^(FailedMount|FailedAttachVolume|FailedMapVolume|VolumePermissionChangeInProgress)$/;
const SUCCESSES = /^Successful(Attach|Mount)Volume$/;

/** The volume that an event names: the PersistentVolume where there is one, else the pod's own name for it. */
export const volumeIn = ({ message }: Event): string | undefined =>
  captured(/volume "([^"]+)"|ownership for \S{0,500}~\w+\/([^/\s,]+)/i, unescaped(message));

const isMountTimeout = (event: Event): boolean => matchMessage(MOUNT_TIMEOUTS, eventText(event)) !== undefined;
const isCacheMiss = ({ message }: Event): boolean => matchMessage([CACHE_MISS], message) !== undefined;

export const unmountedIn = ({ message }: Event): string[] =>
  captured(/unmounted volumes=\[([^[\]]*)\]/, message)
    ?.split(/[\s,]+/)
    .filter(Boolean) ?? [];

/** The pod's volume that an event's name for it refers to. */
export function podVolumeOf({ pod, view }: PodContext, name: string | undefined): Volume | undefined {
  const isBoundTo = (volume: Volume): boolean => {
    const claim = claimNameOf(pod, volume);
    return (
      claim !== undefined &&
      view.optional.get('PersistentVolumeClaim', claim, pod.metadata.namespace).value?.spec.volumeName === name
    );
  };
  const volumes = name === undefined ? [] : (pod.spec.volumes ?? []);
  return volumes.find((volume) => volume.name === name) ?? volumes.find(isBoundTo);
}

/** A later success of the volume, a later timeout that no longer lists it, or any try at the sandbox shows it mounted. */
function isOver(ctx: PodContext, error: Event, later: readonly Event[]): boolean {
  const name = volumeIn(error);
  const isAttach = error.reason === 'FailedAttachVolume';
  const succeeds = (event: Event): boolean =>
    volumeIn(event) === name &&
    (SUCCESSES.test(event.reason)
      ? isAttach || event.reason.includes('Mount')
      : isAttach && /^MountVolume\.(MountDevice|SetUp)/.test(eventText(event)));
  const timeout = later.findLast((event) => isMountTimeout(event) && unmountedIn(event).length > 0);
  const own = timeout && podVolumeOf(ctx, name)?.name;
  return later.some(succeeds) || (own !== undefined && timeout !== undefined && !unmountedIn(timeout).includes(own));
}

/** The failures that are not over, newest first. The generic timeout is not among them. */
export function currentVolumeFailures(ctx: PodContext): Event[] {
  const { events, exists, stage } = ctx;
  if (!exists || !stage || isBefore('volumes', stage)) return [];
  const hasTriedSandbox = events.some(isSandboxFailure);
  return events
    .filter(
      (event) => FAILURES.test(event.reason) && !isMountTimeout(event) && !(hasTriedSandbox && isCacheMiss(event)),
    )
    .filter((event) => !isOver(ctx, event, events.slice(events.indexOf(event) + 1)))
    .reverse();
}

/** The generic timeout, where no error is behind it. */
export function bareTimeout(ctx: PodContext): Event | undefined {
  const timeout = ctx.exists && mayBeAt(ctx, 'volumes') ? ctx.events.findLast(isMountTimeout) : undefined;
  return timeout && currentVolumeFailures(ctx).length === 0 ? timeout : undefined;
}
