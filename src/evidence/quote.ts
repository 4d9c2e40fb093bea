import type { CreateError } from '../facts/context';
import { countOf, eventText } from '../kube/events';
import type { Event } from '../kube/objects/event';
import type { Evidence } from '../model/report';

/** Evidence in the cluster's own words. */
export const quote = (source: string, text: string): Evidence => ({ source, text: text.trim(), quoted: true });

export function quoteEvent(event: Event): Evidence {
  const count = countOf(event);
  return quote(`event ${event.reason}${count > 1 ? ` ×${count}` : ''}`, eventText(event));
}

export const quoteCreateError = ({ source, text }: CreateError): Evidence => quote(source, text);

/** The same evidence, for `-o wide` only. */
export const secondary = (evidence: Evidence): Evidence => ({ ...evidence, secondary: true });
