import { observed, quote, quoteEvent } from '../evidence/quote';
import { containerOf, countOf, eventText } from '../kube/events';
import { flawIn, isSameImage } from '../kube/images';
import type { Event } from '../kube/objects/event';
import type { Container } from '../kube/objects/pod';
import { allContainers } from '../kube/requests';
import { isPlainWait } from '../kube/stages';
import { allStatuses } from '../kube/status';
import { captured, unescaped } from '../messages/match';
import { kindOfPullError, type PullErrorKind } from '../messages/pull';
import type { Evidence } from '../model/report';
import type { PodContext } from './context';
import { hangingPull } from './pulls';
import { isSandboxFailure } from './sandbox-error';

export interface PullError {
  kind: PullErrorKind;
  container: Container;
  image: string;
  text: string;
  evidence: Evidence;
  /** Kubernetes has not said so yet. */
  derived?: boolean;
}

type Told = Pick<PullError, 'text' | 'evidence'> & { image?: string };

type Waiting = { reason?: string; message?: string };

const PULL_WAITS = /Image|^RegistryUnavailable$|^SignatureValidationFailed$/;
const FAILURE =
  /Failed to (pull|inspect) image|Failed to apply default image tag|pull policy of Never|with (ErrImagePull|InvalidImageName|ImageInspectError|RegistryUnavailable)/i;

const imageIn = (text: string): string | undefined => captured(/image(?: tag)? "([^"]*)"/, unescaped(text));

/** Newest first, back to the last pull that succeeded. */
function toldByEvents(events: readonly Event[]): Told[] {
  return events
    .slice(events.findLastIndex(({ reason }) => reason === 'Pulled') + 1)
    .filter((event) => FAILURE.test(event.message) && !isSandboxFailure(event))
    .map((event) => ({ text: eventText(event), image: imageIn(event.message), evidence: quoteEvent(event) }))
    .reverse();
}

/**
 * From 1.32 the message of a back-off ends in the error that began it. When the image is changed, the status keeps the
 * old image's error until the first pull of the new one ends.
 */
function toldByStatus({ name, image }: Container, { reason = '', message }: Waiting, events: readonly Event[]): Told[] {
  const text = `${reason}: ${message ?? ''}`;
  const backedOff = captured(/^Back-off pulling image "([^"]*)"/, message ?? '');
  const pulls = events.filter((event) => imageIn(event.message));
  const isFirstTry = pulls.length > 0 && pulls.every((event) => event.reason === 'Pulling' && countOf(event) === 1);
  const isStale = backedOff === undefined ? isFirstTry && !text.includes(image) : !isSameImage(backedOff, image);
  if (!PULL_WAITS.test(reason) || isStale) return [];
  const invalid = reason === 'InvalidImageName' ? imageIn(text) : undefined;
  return [{ text, image: invalid, evidence: quote(`container ${name}`, message ? text : reason) }];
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

function reportedError(ctx: PodContext, container: Container): PullError | undefined {
  const status = allStatuses(ctx.pod).find(({ name }) => name === container.name);
  const { waiting, running, terminated } = status?.state ?? {};
  const isFailing = PULL_WAITS.test(waiting?.reason ?? '');
  if (running ?? terminated?.startedAt ?? !(isFailing || isPlainWait(waiting?.reason))) return undefined;
  const events = eventsAbout(ctx, container, isFailing);
  const byStatus = toldByStatus(container, waiting ?? {}, events);
  const errors = [...toldByEvents(events), ...byStatus].flatMap((told) => {
    const kind = kindOfPullError(told.text) ?? (told.text.startsWith('InvalidImageName') ? 'bad-name' : undefined);
    return kind ? [{ ...told, kind, container, image: told.image ?? container.image }] : [];
  });
  // A kubelet drops events when there are many, and never its status. Its own limiter only delays the real answer.
  const newest = errors.find(({ evidence }) => evidence === byStatus[0]?.evidence);
  const standing = errors.filter(({ kind }) => !newest || newest.kind === 'throttled' || kind === newest.kind);
  return standing.find(({ kind }) => kind !== 'throttled') ?? standing[0];
}

/** OpenShift leaves an image blank until a trigger fills it in. */
function derivedError({ pod }: PodContext, container: Container): PullError | undefined {
  const { image, name } = container;
  const state = allStatuses(pod).find((status) => status.name === name)?.state;
  const wasTried = state && !(state.waiting && isPlainWait(state.waiting.reason));
  if (wasTried || image.trim() === '' || flawIn(image) === undefined) return undefined;
  const evidence = observed('spec', `The image of container ${name} is ${JSON.stringify(image)}.`);
  return { kind: 'bad-name', container, image, text: '', evidence, derived: true };
}

const found = new WeakMap<PodContext, PullError[]>();

/** The error that stands for each image of the pod. Every `image-pull/` cause asks, so it is worked out once. */
export function pullErrorsOf(ctx: PodContext): PullError[] {
  const known = found.get(ctx);
  if (known) return known;
  const { pod, exists } = ctx;
  const all = allContainers(pod.spec).flatMap(
    (container) =>
      (exists ? reportedError(ctx, container) : undefined) ??
      (pod.partial ? undefined : derivedError(ctx, container)) ??
      [],
  );
  const hanging = all.length > 0 ? hangingPull(ctx) : undefined;
  const standing = all.filter(({ image }) => !hanging?.event || !isSameImage(image, hanging.image));
  const errors = standing.filter(({ image }, index) => standing.findIndex((one) => one.image === image) === index);
  found.set(ctx, errors);
  return errors;
}
