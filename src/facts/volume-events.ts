import { eventText } from '../kube/events';
import type { Event } from '../kube/objects/event';
import type { Volume } from '../kube/objects/pod';
import { isBefore } from '../kube/stages';
import { captured, unescaped } from '../messages/match';
import type { PodContext } from './context';
import { isSandboxFailure } from './sandbox-error';

const FAILURES = /^(FailedMount|FailedAttachVolume|FailedMapVolume|VolumePermissionChangeInProgress)$/;
const SUCCESSES = /^Successful(Attach|Mount)Volume$/;

/** The volume that an event names: the PersistentVolume where there is one, else the pod's own name for it. */
export const volumeIn = ({ message }: Event): string | undefined =>
  captured(/volume "([^"]+)"|ownership for \S{0,500}~\w+\/([^/\s,]+)/i, unescaped(message));

/** What a kubelet says every two minutes, whatever the reason. */
export const isMountTimeout = (event: Event): boolean =>
  /^(Unable to (attach or )?mount volumes|Error syncing pod)/.test(eventText(event)) &&
  /timeout expired waiting for volumes|\]: (timed out waiting for the condition|context (deadline exceeded|canceled))/.test(
    event.message,
  );

export const unmountedIn = ({ message }: Event): string[] =>
  captured(/unmounted volumes=\[([^[\]]*)\]/, message)
    ?.split(/[\s,]+/)
    .filter(Boolean) ?? [];

export const claimNameOf = ({ pod }: PodContext, volume: Volume): string | undefined =>
  volume.persistentVolumeClaim?.claimName ?? (volume.ephemeral && `${pod.metadata.name}-${volume.name}`);

/** The pod's volume that an event's name for it stands for. */
export function podVolumeOf(ctx: PodContext, name: string | undefined): Volume | undefined {
  const { pod, view } = ctx;
  const isBoundTo = (volume: Volume): boolean => {
    const claim = claimNameOf(ctx, volume);
    return (
      claim !== undefined &&
      view.optional.get('PersistentVolumeClaim', claim, pod.metadata.namespace).value?.spec.volumeName === name
    );
  };
  const volumes = name === undefined ? [] : (pod.spec.volumes ?? []);
  return volumes.find((volume) => volume.name === name) ?? volumes.find(isBoundTo);
}

/** `volume data (claim data-db-0)` */
export function volumeNoun(ctx: PodContext, name: string | undefined): string {
  const volume = podVolumeOf(ctx, name);
  const claim = volume && claimNameOf(ctx, volume);
  if (claim) return `the volume of claim ${claim}`;
  return name === undefined ? 'one of its volumes' : `the volume ${name}`;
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

/** The kubelet's hiccups in fetching a ConfigMap or Secret, which it also has while the node's network is not ready. */
export const isCacheMiss = ({ message }: Event): boolean => /failed to sync \w+ cache|" not registered/.test(message);

/** The errors that still stand, newest first. The generic timeout is not among them. */
export function standingVolumeErrors(ctx: PodContext): Event[] {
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
