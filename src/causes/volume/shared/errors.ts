import { volumeErrorsOf, type VolumeError } from '../../../facts/volume-errors';
import { podVolumeOf } from '../../../facts/volume-events';
import { claimNameOf } from '../../../scheduler/claims';
import { getObjects, quoteError, type Detection, type PodContext } from '../../authoring';

export const VOLUME_DETAIL = "The volume as the event names it: its PersistentVolume, or else the pod's name for it.";

export const listAttachments = getObjects('List the attachments', { resource: 'volumeattachments' });

export function volumeNoun(ctx: PodContext, name: string | undefined): string {
  const volume = podVolumeOf(ctx, name);
  const claim = volume && claimNameOf(ctx.pod, volume);
  if (claim) return `the volume of claim ${claim}`;
  return name === undefined ? 'one of its volumes' : `the volume ${name}`;
}

/** A detection without the error that it explains. */
export type Explained = Omit<Detection, 'evidence'> & Partial<Detection>;

/** One detection for each volume whose current error leads to that code. */
export function explainEachError(
  ctx: PodContext,
  code: string,
  explain: (ctx: PodContext, error: VolumeError) => Explained,
): Detection[] {
  const errors = volumeErrorsOf(ctx).filter((error) => error.code === code);
  const detections = errors.map((error) => {
    const { evidence = [], ...rest } = explain(ctx, error);
    return { details: { volume: error.volume }, ...rest, explains: error, evidence: [quoteError(error), ...evidence] };
  });
  return detections.filter(({ summary }, index) => detections.findIndex((one) => one.summary === summary) === index);
}
