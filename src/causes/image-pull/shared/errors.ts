import { memoize, type PodContext } from '../../../facts/context';
import { currentError, errorOfEvent, matchError, type ReportedError } from '../../../facts/errors';
import { isHung, ownPull } from '../../../facts/pulls';
import { isSandboxFailure } from '../../../facts/sandbox-error';
import {
  allContainers,
  containerOf,
  containerStateOf,
  countOf,
  isImageError,
  isPlainWait,
  isSameImage,
  parseImage,
} from '../../../kube';
import type { Container, Event } from '../../../kube';
import { captured, unescaped } from '../../../messages/match';
import { PULL_ERRORS, PULL_FAILED, type PullRow } from '../../../messages/pull';

export interface PullError extends ReportedError {
  row: PullRow;
  container: Container;
  /** As the error names it. A mirror or a webhook may have changed the container's. */
  image: string;
  registry: string;
}

type ImageError = ReportedError & { image?: string };

const imageIn = (text: string): string | undefined => captured(/image(?: tag)? "([^"]*)"/, unescaped(text));

/** Those since the last pull that succeeded. */
const errorsInEvents = (events: readonly Event[]): ImageError[] =>
  events
    .slice(events.findLastIndex(({ reason }) => reason === 'Pulled') + 1)
    .filter((event) => PULL_FAILED.test(event.message) && !isSandboxFailure(event))
    .map((event) => ({ ...errorOfEvent(event), image: imageIn(event.message) }));

/**
 * When the image is changed, the status keeps the old image's error until a moment after the first pull of the new one
 * ends. `own` are the events about the new one.
 */
function isAboutOldImage({ events }: PodContext, { name, image }: Container, message: string, own: Event[]): boolean {
  const backedOff = captured(/^Back-off pulling image "([^"]*)"/, message);
  if (backedOff !== undefined) return !isSameImage(backedOff, image);
  const pulls = own.filter((event) => imageIn(event.message));
  if (pulls.length === 0) return false;
  const isFirstTry = pulls.every((event) => event.reason === 'Pulling' && countOf(event) === 1);
  if (isFirstTry) return !message.includes(image);
  const withSameError = events.filter((event) => containerOf(event) === name && event.message.endsWith(`: ${message}`));
  return withSameError.length > 0 && !withSameError.some((event) => own.includes(event));
}

/** From 1.32 the message of a back-off ends in the error that began it. */
function errorInStatus(ctx: PodContext, container: Container, events: Event[]): ImageError[] {
  const { name } = container;
  const { reason = '', message = '' } = containerStateOf(ctx.pod, name)?.waiting ?? {};
  const text = message ? `${reason}: ${message}` : reason;
  if (!isImageError(reason) || isAboutOldImage(ctx, container, message, events)) return [];
  return [{ source: `container ${name}`, text, image: reason === 'InvalidImageName' ? imageIn(text) : undefined }];
}

function eventsAbout({ events, pod }: PodContext, container: Container, isFailing: boolean): Event[] {
  const isOwn = (event: Event): boolean => {
    const image = imageIn(event.message);
    const isAboutImage =
      image === undefined ? containerOf(event) !== undefined || isFailing : isSameImage(image, container.image);
    return (containerOf(event) ?? container.name) === container.name && isAboutImage;
  };
  const own = events.filter(isOwn);
  if (!isFailing || own.some(({ message }) => imageIn(message))) return own;
  // Pasted events do not name their container, and a mirror or a webhook may have given the image another name.
  const isOthers = (image: string): boolean => allContainers(pod.spec).some((one) => isSameImage(one.image, image));
  return events.filter((event) => isOwn(event) || (!containerOf(event) && !isOthers(imageIn(event.message) ?? '')));
}

function errorOf(ctx: PodContext, container: Container): PullError | undefined {
  const { waiting, running, terminated } = containerStateOf(ctx.pod, container.name) ?? {};
  const isFailing = isImageError(waiting?.reason);
  if (running || terminated?.startedAt || !(isFailing || isPlainWait(waiting?.reason))) return undefined;
  const events = eventsAbout(ctx, container, isFailing);
  const inStatus = errorInStatus(ctx, container, events);
  const known = [...inStatus, ...errorsInEvents(events)].flatMap((error) => {
    const { row } = matchError(ctx, PULL_ERRORS, error);
    return row ? { ...error, row, isStatus: inStatus.includes(error) } : [];
  });
  // A kubelet drops events when there are many, and never its status, so only the events that agree with it count.
  const code = known.find(({ isStatus, row }) => isStatus && !row.followOn)?.row.code;
  const agreeing = known.filter(({ row }) => !code || row.code === code);
  const error = currentError(ctx, PULL_ERRORS, agreeing);
  if (!error?.row) return undefined;
  const image = error.image ?? container.image;
  return { ...error, row: error.row, container, image, registry: parseImage(image).registry };
}

/** The current error of each image of the pod. */
export const pullErrorsOf = memoize((ctx): PullError[] => {
  const errors = ctx.exists ? allContainers(ctx.pod.spec).flatMap((container) => errorOf(ctx, container) ?? []) : [];
  const pull = errors.length > 0 ? ownPull(ctx) : undefined;
  // A later pull that hangs makes the image's error stale.
  const hung = pull?.event && isHung(ctx.view, pull, ctx.stuckAfter) ? pull : undefined;
  return errors
    .filter(({ image }, index) => errors.findIndex((one) => one.image === image) === index)
    .filter(({ image }) => !hung || !isSameImage(image, hung.image));
});
