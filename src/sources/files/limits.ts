import { UsageError } from '../../errors';

const MiB = 2 ** 20;
const GiB = 2 ** 30;

/** docs/offline.md states these. */
export const LIMITS = {
  /** One file that is parsed. V8 holds no string above 512 MiB. */
  fileBytes: 500 * MiB,
  /** An archive that comes through a pipe or inside another, and so must be held in memory. */
  pipedBytes: 2 * GiB,
  /** How much compressed data may grow. The same log line over and over reaches 300, and a run of zeros 1,000. */
  expansion: 500,
  /** Up to these sizes it may grow by any factor: one file, and a whole archive. */
  freeFileBytes: 64 * MiB,
  freeArchiveBytes: 2 * GiB,
  files: 1_000_000,
  /** Files outside any known layout, each of which has to be read to learn what it is. */
  looseFiles: 20_000,
  /** Larger text than this is read as JSON or YAML only. */
  pasteBytes: 32 * MiB,
  archiveDepth: 3,
  /** Of one folder or zip archive, at a time. */
  openFiles: 4,
  /** Of JSON. The YAML parser has the same limit of its own. */
  nesting: 100,
  /** Values that YAML aliases may add to a file. */
  aliasedValues: 1_000_000,
};

const formatSize = (bytes: number): string => (bytes >= GiB ? `${bytes / GiB} GiB` : `${bytes / MiB} MiB`);

/** Input beyond a limit. Unlike one damaged file among many, it ends the run. */
export class LimitError extends UsageError {}

export const tooLarge = (file: string, limit = LIMITS.fileBytes): UsageError =>
  new UsageError(`${file} is larger than ${formatSize(limit)}, the most that is read at once.`);

export function checkCount(input: string, count: number, most = LIMITS.files): void {
  if (count > most) throw new LimitError(`${input} holds more than ${most} files. Name the folder that matters.`);
}

export function checkExpansion(file: string, packed: number, unpacked: number, free: number): void {
  if (unpacked <= free || unpacked <= packed * LIMITS.expansion) return;
  throw new LimitError(`${file} unpacks to more than ${LIMITS.expansion} times its size, which no real input does.`);
}
