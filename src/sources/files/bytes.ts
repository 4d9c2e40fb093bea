import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { decode } from '../decode';
import { cannotRead } from './damage';
import { checkExpansion, LIMITS, tooLarge } from './limits';

export type Chunks = AsyncIterable<Buffer>;

export const STDIN = '-';
export const inputLabel = (path: string): string => (path === STDIN ? 'standard input' : path);

const CHUNK_BYTES = 2 ** 18;

/** The bytes of a buffer, or of the file at a path, which is opened only when its first chunk is asked for. */
export async function* chunksOf(from: string | Buffer): Chunks {
  if (typeof from === 'string') yield* createReadStream(from, { highWaterMark: CHUNK_BYTES }) as Chunks;
  else for (let at = 0; at < from.length; at += CHUNK_BYTES) yield from.subarray(at, at + CHUNK_BYTES);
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

/** The first bytes, by which the format is known. Reading may fail after them. */
async function headOf(chunks: Chunks): Promise<Buffer> {
  let head = Buffer.alloc(0);
  for await (const chunk of chunks) {
    head = Buffer.concat([head, chunk]);
    if (head.length >= 512) break;
  }
  return head;
}

export const hasMagic = (head: Buffer, hex: string): boolean => head.toString('hex', 0, hex.length / 2) === hex;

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

/** A file that can be read more than once: one on disk, or its bytes. */
export interface RawFile {
  label: string;
  from: string | Buffer;
  size: number;
  isGzipped: boolean;
  /** Its first bytes, and all of them, after gzip is undone. */
  head: Buffer;
  chunks: (freeBytes?: number) => Chunks;
}

export async function rawFile(label: string, from: string | Buffer): Promise<RawFile> {
  const size = typeof from === 'string' ? (await stat(from)).size : from.length;
  const isGzipped = hasMagic(await headOf(chunksOf(from)), '1f8b');
  const chunks = (free?: number) => (isGzipped ? gunzipped(chunksOf(from), label, free) : chunksOf(from));
  return { label, from, size, isGzipped, head: await headOf(chunks()), chunks };
}

/** All of a file, a pipe or standard input. */
export function readBytes(path: string, limit = LIMITS.fileBytes): Promise<Buffer> {
  const [chunks, label] = [path === STDIN ? process.stdin : chunksOf(path), inputLabel(path)];
  return collect(chunks, label, limit).catch((error: unknown) => Promise.reject(cannotRead(label, error)));
}

/** A whole file's text, with Unix line ends. */
export function fileText(bytes: Buffer): string {
  const text = decode(bytes);
  return text.includes('\r') ? text.replace(/\r\r\n|\r\n?/g, '\n') : text;
}
