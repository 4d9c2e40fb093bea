import { messageOf, UsageError } from '../../errors';
import { plural } from '../../text/prose';
import { LimitError } from './limits';

const READ_ERRORS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission denied',
  Z_BUF_ERROR: 'it is cut short',
};

export function cannotRead(file: string, error: unknown): UsageError {
  if (error instanceof UsageError) return error;
  const { code = '' } = error as NodeJS.ErrnoException;
  return new UsageError(`Cannot read ${file}: ${READ_ERRORS[code] ?? messageOf(error).replace(/\.$/, '')}.`);
}

/** One sentence on a file that could not be read. A limit that was passed ends the run instead. */
export function describeDamage(file: string, error: unknown): string {
  if (error instanceof LimitError) throw error;
  return cannotRead(file, error).message;
}

const MAX_NAMED = 3;

/** The sentences on several damaged files, as one message. */
export function joinDamage(sentences: (string | undefined)[]): string | undefined {
  const all = [...new Set(sentences)].filter((sentence) => sentence !== undefined);
  const more = all.length > MAX_NAMED ? [`There is more damage in ${plural(all.length - MAX_NAMED, 'place')}.`] : [];
  return [...all.slice(0, MAX_NAMED), ...more].join(' ') || undefined;
}
