import pLimit from 'p-limit';
import yauzl, { type Entry, type Options, type ZipFile } from 'yauzl';
import { UsageError } from '../../../errors';
import type { RawFile } from '../bytes';
import { checkCount, checkExpansion, LIMITS } from '../limits';
import { isClutter, type Member, type Tree } from './tree';

/** Names are never used as paths, so one that would be unsafe to extract need not stop the reading. */
const OPTIONS: Options = { autoClose: false, lazyEntries: true, decodeStrings: false };

const isLink = ({ externalFileAttributes }: Entry): boolean => externalFileAttributes >>> 28 === 0xa;

async function entriesOf(zip: ZipFile): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) entries.push(entry);
  return entries;
}

function membersOf(zip: ZipFile, entries: Entry[], archive: string): Member[] {
  const limit = pLimit(LIMITS.openFiles);
  return entries.flatMap((entry): Member[] => {
    // This also turns the backslashes that PowerShell's Compress-Archive writes.
    const path = yauzl.getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
    const [label, size] = [`${archive}:${path}`, entry.uncompressedSize];
    const scan: Member['scan'] = (consume) =>
      limit(async () => {
        checkExpansion(label, entry.compressedSize, size, LIMITS.freeFileBytes);
        if (entry.isEncrypted()) throw new Error('it needs a password');
        return consume(await zip.openReadStreamPromise(entry));
      });
    return path.endsWith('/') || isLink(entry) || isClutter(path) ? [] : [{ path, label, size, scan }];
  });
}

export async function openZip({ from, label, size }: RawFile): Promise<Tree> {
  const damaged = (): never => {
    throw new UsageError(`${label} is a zip archive that is damaged or cut short.`);
  };
  const opening = typeof from === 'string' ? yauzl.openPromise(from, OPTIONS) : yauzl.fromBufferPromise(from, OPTIONS);
  const zip = await opening.catch(damaged);
  checkCount(label, zip.entryCount);
  const entries = await entriesOf(zip).catch(damaged);
  const unpacked = entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0);
  checkExpansion(label, size, unpacked, LIMITS.freeArchiveBytes);
  return { members: membersOf(zip, entries, label), damage: [], close: () => zip.close() };
}
