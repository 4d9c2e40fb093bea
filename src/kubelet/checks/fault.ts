import type { Finding, Ref, Step } from '../../model/report';
import type { Values } from '../values';

export type KubeletCode =
  | 'ignored-argument'
  | 'eviction-invalid'
  | 'sysctl-invalid'
  | 'invalid-value'
  | 'removed-flag'
  | 'unknown-flag'
  | 'unknown-field'
  | 'start-failed'
  | 'not-in-effect'
  | 'eviction-defaults-dropped'
  | 'eviction-risky'
  | 'overridden'
  | 'drift'
  | 'serial-pulls';

/** One thing that is wrong. The faults of one code and severity make one finding. */
export interface Fault {
  code: KubeletCode;
  /** The keys of the settings concerned. */
  fields: string[];
  /** A sentence with no full stop, which can follow a colon. */
  text: string;
  /** An imperative sentence with no full stop. */
  advice: string;
  source?: string;
  /** The settings that would mend it. */
  set?: Record<string, unknown>;
  /** In place of the platform's own way to apply a change. */
  steps?: (Omit<Step, 'command'> & { words?: string[] })[];
  /** The kubelet exits over it. */
  stops?: boolean;
  /** In place of its code's. */
  severity?: Finding['severity'];
  likely?: boolean;
  /** The kubelet's or the operator's own words. */
  quote?: string;
  culprit?: Ref;
}

/** Where the first of these settings that somebody set was set. */
export const sourceOf = (values: Values, keys: string[]): string | undefined =>
  keys.map((key) => values.get(key)?.source).find((source) => source !== undefined);

/** A fault of settings in combination holds only if each is as it seems, which an unread file may belie. */
export const restsOnGuess = (values: Values, keys: string[]): boolean => keys.some((key) => values.get(key)?.assumed);
