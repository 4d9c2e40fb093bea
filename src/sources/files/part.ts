import type { KubeObject } from '../../kube/kinds';
import type { Failure, Query } from '../../snapshot/query';
import { plural } from '../../text/prose';

/** What one part of the input has for a query. */
export interface Answer {
  objects: KubeObject[];
  /** The part shows that no other object matches. */
  isComplete: boolean;
  /** It has every match of some namespaces. */
  isCollected?: boolean;
  /** One sentence on a file that should have answered and could not be read. */
  damage?: string;
  /** What a saved run was told. */
  failure?: Failure;
}

/** A collection, a saved file, or all the loose files and pastes together. */
export interface Part {
  /** When it was collected. */
  readonly now?: number;
  read(query: Query): Promise<Answer>;
}

const MAX_NAMED = 3;

/** The sentences on several damaged files, as one message. */
export function joinDamage(sentences: (string | undefined)[]): string | undefined {
  const all = [...new Set(sentences)].filter((sentence) => sentence !== undefined);
  const more = all.length > MAX_NAMED ? [`There is more damage in ${plural(all.length - MAX_NAMED, 'place')}.`] : [];
  return [...all.slice(0, MAX_NAMED), ...more].join(' ') || undefined;
}
