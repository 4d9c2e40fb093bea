import { createReadStream } from 'node:fs';
import { Readable, pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { UsageError, messageOf } from '../../errors';
import { decode } from '../decode';
import { LIMITS, LimitError, checkExpansion, tooLarge } from './limits';

export type Chunks = AsyncIterable<Buffer>;

export const STDIN = '-';
export const labelOf = (path: string): string => (path === STDIN ? 'standard input' : path);

const CHUNK_BYTES = 2 ** 18;

/** The file is opened only when its first chunk is asked for. */
export async function* chunksOfFile(path: string): Chunks {
  yield* createReadStream(path, { highWaterMark: CHUNK_BYTES }) as Chunks;
}

export function chunksOf(bytes: Buffer): Chunks {
  const starts = Array.from({ length: Math.ceil(bytes.length / CHUNK_BYTES) }, (_, at) => at * CHUNK_BYTES);
  return Readable.from(starts.map((start) => bytes.subarray(start, start + CHUNK_BYTES)));
}

export async function collect(chunks: Chunks, file: string, limit = LIMITS.fileBytes): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) throw tooLarge(file, limit);
    parts.push(chunk);
  }
  return Buffer.concat(parts, size);
}

/** The first bytes, which tell the format. Reading may fail after them. */
export async function headOf(chunks: Chunks): Promise<Buffer> {
  let head = Buffer.alloc(0);
  for await (const chunk of chunks) {
    head = Buffer.concat([head, chunk]);
    if (head.length >= 512) break;
  }
  return head;
}

export async function* gunzipped(chunks: Chunks, file: string, free = LIMITS.freeFileBytes): Chunks {
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  let unpacked = 0;
  // An error on either side comes out of the loop below.
  pipeline(chunks, gunzip, () => undefined);
  for await (const chunk of gunzip as Chunks) {
    unpacked += chunk.length;
    checkExpansion(file, gunzip.bytesWritten, unpacked, free);
    yield chunk;
  }
}

const REFUSALS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission denied',
  Z_BUF_ERROR: 'it is cut short',
};

export function cannotRead(file: string, error: unknown): UsageError {
  if (error instanceof UsageError) return error;
  const { code = '' } = error as NodeJS.ErrnoException;
  return new UsageError(`Cannot read ${file}: ${REFUSALS[code] ?? messageOf(error).replace(/\.$/, '')}.`);
}

/** All of a file, a pipe or standard input. */
export function readBytes(path: string, limit = LIMITS.fileBytes): Promise<Buffer> {
  return collect(path === STDIN ? process.stdin : chunksOfFile(path), labelOf(path), limit).catch((error: unknown) => {
    throw cannotRead(labelOf(path), error);
  });
}

/** A whole file's text, with Unix line ends. */
export function fileText(bytes: Buffer): string {
  const text = decode(bytes);
  return text.includes('\r') ? text.replace(/\r\r\n|\r\n?/g, '\n') : text;
}

/** One sentence on a file that could not be read. A limit that was passed ends the run instead. */
export function problemOf(file: string, error: unknown): string {
  if (error instanceof LimitError) throw error;
  return cannotRead(file, error).message;
}
