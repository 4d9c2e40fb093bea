import { stat } from 'node:fs/promises';
import { UsageError } from '../../errors';
import {
  STDIN,
  cannotRead,
  chunksOf,
  chunksOfFile,
  collect,
  fileText,
  gunzipped,
  headOf,
  labelOf,
  problemOf,
  readBytes,
  type Chunks,
} from './bytes';
import { isOftenNeeded } from './collections/layouts';
import { openCollections } from './collections/open';
import { LIMITS, LimitError, checkCount, tooLarge } from './limits';
import { readLoose, type Contents } from './loose';
import { openFolder } from './trees/folder';
import type { Member, Tree } from './trees/tree';

/** A file that can be read more than once: one on disk, or its bytes. */
interface File {
  label: string;
  from: string | Buffer;
  size: number;
  /** How many archives it lies in. */
  depth: number;
}

const OTHER_PACKINGS: [string, string][] = [
  ['fd377a585a00', 'xz'],
  ['425a68', 'bzip2'],
  ['28b52ffd', 'zstd'],
  ['377abcaf271c', '7z'],
  ['526172211a07', 'rar'],
];

const startsWith = (head: Buffer, hex: string): boolean => head.toString('hex', 0, hex.length / 2) === hex;
const isTar = (head: Buffer): boolean => head.toString('latin1', 257, 262) === 'ustar';

/** Finds what the inputs hold. Their names do not matter, only their first bytes and the paths inside them. */
export class Inputs {
  private readonly trees: Tree[] = [];

  async read(path: string): Promise<Contents[]> {
    const label = labelOf(path);
    const status =
      path === STDIN ? undefined : await stat(path).catch((error: unknown) => Promise.reject(cannotRead(path, error)));
    if (status?.isDirectory()) return this.readTree(openFolder(path), label, 0);
    const from = status?.isFile() ? path : await readBytes(path, LIMITS.pipedBytes);
    const size = typeof from === 'string' ? (status?.size ?? 0) : from.length;
    return this.readFile({ label, from, size, depth: 0 }).catch((error: unknown) => {
      if (error instanceof UsageError) throw error;
      return [{ damage: [problemOf(label, error)] }];
    });
  }

  close(): void {
    for (const tree of this.trees) tree.close?.();
  }

  private async readFile({ label, from, size, depth }: File): Promise<Contents[]> {
    const raw = (): Chunks => (typeof from === 'string' ? chunksOfFile(from) : chunksOf(from));
    const head = await headOf(raw());
    const isGzip = startsWith(head, '1f8b');
    const isZip = startsWith(head, '504b0304') || startsWith(head, '504b0506');
    const packing = OTHER_PACKINGS.find(([hex]) => startsWith(head, hex))?.[1];
    if (packing) throw new UsageError(`${label} is packed with ${packing}. Unpack it, and name the folder.`);
    if (!isZip && !isTar(isGzip ? await headOf(gunzipped(raw(), label)) : head)) {
      if (size > LIMITS.fileBytes) throw tooLarge(label);
      return readLoose(fileText(await collect(isGzip ? gunzipped(raw(), label) : raw(), label)), label);
    }
    if (depth >= LIMITS.archiveDepth)
      throw new LimitError(`${label} lies inside more than ${depth - 1} archives. Unpack the outer ones.`);
    const unpacked = (): Chunks => (isGzip ? gunzipped(raw(), label, LIMITS.freeArchiveBytes) : raw());
    const tree = isZip
      ? await (await import('./trees/zip')).openZip(from, label, size)
      : await (await import('./trees/tar')).openTar(unpacked, label, isOftenNeeded);
    return this.readTree(tree, label, depth + 1);
  }

  private async readTree(tree: Tree, label: string, depth: number): Promise<Contents[]> {
    this.trees.push(tree);
    const { collections, others } = await openCollections(tree.members);
    checkCount(label, others.length, LIMITS.looseFiles);
    const loose = await Promise.all(others.map((member) => this.readMember(member, depth)));
    return [{ damage: tree.damage }, ...collections.map((collection) => ({ collection })), ...loose.flat()];
  }

  private async readMember(member: Member, depth: number): Promise<Contents[]> {
    const { label, path } = member;
    try {
      // A member of a plain folder is a file on disk, under its label.
      if (depth === 0)
        return await member.scan(async () =>
          this.readFile({ label, from: label, size: (await stat(label)).size, depth }),
        );
      const limit = /\.(tar|tgz|gz|zip)$/.test(path) ? LIMITS.pipedBytes : LIMITS.fileBytes;
      if ((member.size ?? 0) > limit) throw tooLarge(label, limit);
      return await member.scan(async (chunks) => {
        const from = await collect(chunks, label, limit);
        return this.readFile({ label, from, size: from.length, depth });
      });
    } catch (error) {
      return [{ damage: [problemOf(label, error)] }];
    }
  }
}
