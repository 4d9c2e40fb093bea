import { groupBy, type Event } from '../kube';
import type { MessageRow } from '../messages/match';
import { CACHE_MISS, VOLUME_ERRORS } from '../messages/volume';
import { memoize } from './context';
import { currentError, errorOfEvent, type MatchedError } from './errors';
import { referencesIn } from './references';
import { currentVolumeFailures, volumeIn } from './volume-events';

export interface VolumeError extends MatchedError<MessageRow> {
  /** The finding that it leads to. */
  code: string;
  volume?: string;
}

/** A CSI driver's own credentials are a Secret too, but not the pod's. */
export const isAboutConfig = ({ message }: Event): boolean =>
  referencesIn(message).length > 0 && !/kubernetes\.io\/csi: |rpc error/.test(message);

function codeOf(event: Event, { row, text }: MatchedError<MessageRow>): string {
  if (isAboutConfig(event)) return 'container/missing-config';
  if (row && !row.followOn) return row.code;
  const isAttach =
    event.reason === 'FailedAttachVolume' || /^Failed to attach|WaitForAttach|Volume not attached/.test(text);
  return isAttach ? 'volume/attach' : 'volume/mount';
}

/** The current error of each volume, newest first. A cache miss counts only where there is nothing else. */
export const volumeErrorsOf = memoize((ctx): VolumeError[] => {
  const errors = [...groupBy(currentVolumeFailures(ctx), volumeIn)].flatMap(([volume, events]) => {
    const oldestFirst = events.map((event) => ({ ...errorOfEvent(event), event })).reverse();
    const error = currentError(ctx, VOLUME_ERRORS, oldestFirst);
    return error ? { ...error, volume, code: codeOf(error.event, error) } : [];
  });
  const lasting = errors.filter(({ row }) => row !== CACHE_MISS);
  return lasting.length > 0 ? lasting : errors.slice(0, 1);
});
