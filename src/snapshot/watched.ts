import { isApiObject } from '../kube';
import { keyOf, type Query } from './query';
import type { Reading, Source } from './source';

interface Entry {
  reading: Reading;
  /** Ends its watch. Undefined for a reading that cannot be watched, and is read again each turn. */
  watch?: AbortController;
  isUsed: boolean;
}

/** A source that reads a query again only when the API server has said that its answer changed. */
export class WatchedSource implements Source {
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly source: Source,
    private readonly changed: () => void,
  ) {}

  clock(): ReturnType<Source['clock']> {
    return this.source.clock();
  }

  async read(query: Query): Promise<Reading> {
    const key = keyOf(query);
    const entry = this.entries.get(key) ?? { reading: await this.source.read(query), isUsed: true };
    entry.isUsed = true;
    this.entries.set(key, entry);
    const isWatchable = isApiObject(query.kind) && query.kind !== 'Secret' && !entry.reading.failure;
    if (isWatchable && !entry.watch) {
      entry.watch = new AbortController();
      const stale = (): void => {
        if (this.entries.get(key) === entry) this.forget(key);
        this.changed();
      };
      this.source.watch?.(query, stale, entry.watch.signal);
    }
    return entry.reading;
  }

  /** Ends the watches that the last analysis no longer needed. With `poll`, forgets what has no watch as well. */
  nextTurn(poll: boolean): void {
    for (const [key, entry] of this.entries) {
      if (!entry.isUsed || (poll && !entry.watch)) this.forget(key);
      entry.isUsed = false;
    }
  }

  close(): void {
    for (const key of this.entries.keys()) this.forget(key);
  }

  private forget(key: string): void {
    this.entries.get(key)?.watch?.abort();
    this.entries.delete(key);
  }
}
