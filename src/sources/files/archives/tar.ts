import { pipeline } from 'node:stream';
import { extract } from 'tar-stream';
import { UsageError } from '../../../errors';
import { chunksOf, collect, type Chunks, type RawFile } from '../bytes';
import { isOftenNeeded } from '../collections/layouts';
import { checkCount, LimitError, LIMITS } from '../limits';
import { isClutter, type Member, type Tree } from './tree';

/** Beyond this, files are read by another pass over the archive. */
const MAX_HELD_BYTES = 2 ** 29;

interface File {
  /** Its place among the files, since names can repeat. */
  index: number;
  name: string;
  size: number;
  chunks: Chunks;
}

/** One pass over the archive. Each file's bytes are gone when the next is asked for. */
async function* filesOf(archive: Chunks): AsyncGenerator<File> {
  const entries = extract();
  pipeline(archive, entries, () => undefined);
  let index = 0;
  for await (const entry of entries) {
    const { type, name, size } = entry.header;
    // The archive's own iterator reports the error, and a consumer that stops early must not destroy the entry.
    entry.on('error', () => undefined);
    let reader: AsyncIterator<Buffer> | undefined;
    const next = (): Promise<IteratorResult<Buffer>> => (reader ??= (entry as Chunks)[Symbol.asyncIterator]()).next();
    if (type === 'file') yield { index: index++, name, size, chunks: { [Symbol.asyncIterator]: () => ({ next }) } };
    if (reader) while (!(await next()).done);
    else entry.resume();
  }
}

interface Request {
  serve(chunks: Chunks): Promise<void>;
  fail(error: unknown): void;
}

/** A compressed stream has no random access, so the files that are asked for together share one pass. */
class Rereader {
  private waiting = new Map<number, Request[]>();
  private passes = Promise.resolve();

  constructor(private readonly open: () => AsyncIterable<File>) {}

  scan<T>(index: number, consume: (chunks: Chunks) => Promise<T>): Promise<T> {
    return new Promise((resolve, fail) =>
      this.ask(index, [{ serve: (chunks) => consume(chunks).then(resolve, fail), fail }]),
    );
  }

  private ask(index: number, requests: Request[]): void {
    if (this.waiting.size === 0)
      this.passes = this.passes.then(() => new Promise(setImmediate)).then(() => this.pass());
    this.waiting.set(index, [...(this.waiting.get(index) ?? []), ...requests]);
  }

  private async pass(): Promise<void> {
    const wanted = this.waiting;
    this.waiting = new Map();
    let failure: unknown = new Error('it changed while it was read');
    try {
      for await (const { index, chunks } of this.open()) {
        const [request, ...others] = wanted.get(index) ?? [];
        wanted.delete(index);
        if (others.length > 0) this.ask(index, others);
        await request?.serve(chunks);
        if (wanted.size === 0) break;
      }
    } catch (error) {
      failure = error;
    }
    for (const request of [...wanted.values()].flat()) request.fail(failure);
  }
}

/** The first pass keeps in memory the files that most questions need. */
export async function openTar({ label, chunks: unpacked }: RawFile): Promise<Tree> {
  const open = () => filesOf(unpacked(LIMITS.freeArchiveBytes));
  const tree: Tree = { members: [], damage: [] };
  const rereader = new Rereader(open);
  let room = MAX_HELD_BYTES;
  try {
    for await (const { index, name, size, chunks } of open()) {
      checkCount(label, index + 1);
      const path = name.replace(/^\.\//, '');
      if (isClutter(path)) continue;
      const held = size <= room / 2 && isOftenNeeded(path) ? await collect(chunks, path) : undefined;
      room -= held?.length ?? 0;
      const scan: Member['scan'] = (consume) => (held ? consume(chunksOf(held)) : rereader.scan(index, consume));
      tree.members.push({ path, size, label: `${label}:${path}`, scan });
    }
  } catch (error) {
    if (error instanceof LimitError) throw error;
    const after = tree.members.at(-1)?.path;
    if (after === undefined) throw new UsageError(`${label} is a damaged archive.`);
    tree.damage.push(`${label} is damaged or cut short after ${after}, and the rest of it is lost.`);
  }
  return tree;
}
