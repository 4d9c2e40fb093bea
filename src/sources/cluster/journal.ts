import { isRelevantJournalLine } from '../../kubelet/journal';

/** What the kubelet is asked to search for: its flags, its version, and how each start ended. */
export const JOURNAL_PATTERN =
  'FLAG: --|Kubelet version|Started kubelet|lenient decoding|command failed|[Ff]ailed to run';
/** Of matching lines. One start logs about 150 flags. */
export const JOURNAL_TAIL = 600;

const MAX_LINE_LENGTH = 4000;

/** On a node with no journald the kubelet says so with a 200. */
export const lacksJournal = (text: string): boolean =>
  /^\n(options present and query resolved to log files|error: journal output not available|log not found)/.test(text);

/** Some versions of journalctl print the newest first when they both search and count. */
function oldestFirst(lines: string[]): string[] {
  const times = lines.map((line) => /\d\d:\d\d:\d\d\.\d+/.exec(line)?.[0] ?? '');
  const trend = times.slice(1).reduce((sum, time, i) => sum + time.localeCompare(times[i] ?? ''), 0);
  return trend < 0 ? lines.toReversed() : lines;
}

/** These lines get saved, so nothing else is kept, whatever the kubelet sent. */
export function journalLines(lines: string[]): string[] {
  const kept = lines.filter((line) => isRelevantJournalLine(line) && !line.includes('--manifest-url'));
  return oldestFirst(kept.map((line) => line.slice(0, MAX_LINE_LENGTH))).slice(-JOURNAL_TAIL);
}
