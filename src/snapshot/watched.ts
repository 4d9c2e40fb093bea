import { isWatchable, keyOf } from './query';
import type { Reading, Source } from './source';

interface Entry {
  reading: Reading;
  /** Ends its watch. Undefined for a reading that cannot be watched, and is read again each turn. */
  watch?: AbortController;
  isUsed: boolean;
}

interface WatchedSource extends Source {
  /** Ends the watches that the last analysis no longer needed. With `poll`, forgets what has no watch as well. */
  nextTurn(poll: boolean): void;
}

/** A source that reads a query again only when the API server has said that its answer changed. */
export function watchedSource(source: Source, changed: () => void): WatchedSource {
  const entries = new Map<string, Entry>();
  const forget = (key: string): void => {
    entries.get(key)?.watch?.abort();
    entries.delete(key);
  };
  return {
    async read(query) {
      const key = keyOf(query);
      const entry = entries.get(key) ?? { reading: await source.read(query), isUsed: true };
      entry.isUsed = true;
      entries.set(key, entry);
      if (isWatchable(query) && !entry.reading.failure && !entry.watch) {
        entry.watch = new AbortController();
        const stale = (): void => {
          if (entries.get(key) === entry) forget(key);
          changed();
        };
        source.watch?.(query, stale, entry.watch.signal);
      }
      return entry.reading;
    },
    nextTurn(poll) {
      for (const [key, entry] of entries) {
        if (!entry.isUsed || (poll && !entry.watch)) forget(key);
        entry.isUsed = false;
      }
    },
    clock: () => source.clock(),
    close: () => [...entries.keys()].forEach(forget),
  };
}
