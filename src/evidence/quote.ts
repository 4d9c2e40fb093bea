import { errorOfEvent, type ReportedError } from '../facts/errors';
import type { Event } from '../kube';
import type { Evidence } from '../model/report';

/** Evidence in our own words. */
export const observed = (source: string, text: string): Evidence => ({ source, text });

export const observedIf = (applies: unknown, source: string, text: string): Evidence[] =>
  applies ? [observed(source, text)] : [];

/** Evidence in the cluster's own words. */
export const quote = (source: string, text: string): Evidence => ({ source, text: text.trim(), quoted: true });

export const quoteError = ({ source, text }: ReportedError): Evidence => quote(source, text);

export const quoteIfAny = (error: ReportedError | undefined): Evidence[] => (error ? [quoteError(error)] : []);

export const quoteEvent = (event: Event): Evidence => quoteError(errorOfEvent(event));

/** The same evidence, for `-o wide` only. */
export const secondary = (evidence: Evidence): Evidence => ({ ...evidence, secondary: true });
