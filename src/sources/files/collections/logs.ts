import { isRelevantJournalLine } from '../../../kubelet/journal';
import { decode } from '../../decode';
import { chunksOf, type Chunks } from '../bytes';
import { countLines } from '../documents';
import type { CollectionFile } from './collection';

const LAST_LINES = 10;
const LONGEST_LINE = 2 ** 16;
/** A kubelet logs some 150 flags each time that it starts. */
const MAX_JOURNAL_LINES = 5000;

/** The last lines that are kept. It goes chunk by chunk, so that a log of any size passes through little memory. */
async function lastOf(chunks: Chunks, most: number, keep = (lines: string[]) => lines): Promise<string[]> {
  let last: string[] = [];
  let rest = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([rest, chunk]);
    const end = bytes.lastIndexOf('\n') + 1;
    rest = bytes.subarray(end, end + LONGEST_LINE);
    const lines = decode(bytes.subarray(0, end)).split(/\r?\n/).slice(0, -1);
    last = last.concat(keep(lines)).slice(-most);
  }
  return rest.length > 0 ? last.concat(keep([decode(rest)])).slice(-most) : last;
}

/** A line is a slice that would keep its whole chunk alive, so it is copied. */
export const journalOf = (chunks: Chunks): Promise<string[]> =>
  lastOf(chunks, MAX_JOURNAL_LINES, (lines) => structuredClone(lines.filter(isRelevantJournalLine)));

/** The collectors ask for timestamps, which a live answer does not have. */
export const tailOf = async (chunks: Chunks): Promise<string[]> =>
  (await lastOf(chunks, LAST_LINES)).map((line) => line.replace(/^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+) /, ''));

const LOG_START = /^==== START logs for container (\S+) of pod ([^\s/]+)\/(\S+) ====$/;
const LOG_END = '==== END logs for container ';

/** One container's part of a dump's log. Empty where the dump has only the error of its request. */
export function tailOfDumped(chunks: Chunks, container: string): Promise<string[]> {
  let isInside = false;
  const own = (line: string): string[] => {
    if (!isInside) {
      isInside = LOG_START.exec(line)?.[1] === container;
      return [];
    }
    // A log that does not end in a newline has the marker on its last line.
    const end = line.indexOf(LOG_END);
    isInside = end < 0;
    return end === 0 || line.startsWith('Request log error: ') ? [] : [end < 0 ? line : line.slice(0, end)];
  };
  return lastOf(chunks, LAST_LINES, (lines) => lines.flatMap(own));
}

/** Takes the logs out of what `kubectl cluster-info dump` prints. The other lines keep their numbers. */
export function withoutLogs(text: string, label: string): { rest: string; logs: CollectionFile[] } {
  const logs: CollectionFile[] = [];
  const starts = new RegExp(LOG_START, 'gm');
  let [rest, from] = ['', 0];
  for (let start = starts.exec(text); start; start = starts.exec(text)) {
    const [marker, container = '', namespace, pod = ''] = start;
    const endMarker = marker.replace('START', 'END');
    const found = text.indexOf(endMarker, start.index);
    const end = found < 0 ? text.length : found + endMarker.length;
    const log = text.slice(start.index, end);
    const lines = () => tailOfDumped(chunksOf(Buffer.from(log)), container);
    logs.push({ kind: 'PodLog', namespace, name: `${pod}/${container}`, label, lines });
    rest += text.slice(from, start.index) + '\n'.repeat(countLines(log));
    from = starts.lastIndex = end;
  }
  return { rest: rest + text.slice(from).replace(/^Cluster info dumped to .*$/m, ''), logs };
}
