import type { KubeObject } from '../../kube/kinds';
import type { Source } from '../../snapshot/source';
import type { Tree } from './archives/tree';
import type { Chunks } from './bytes';
import type { Collection } from './collections/collection';
import type { Paste } from './paste';
import type { TextFile } from './text-file';

/** What one file holds. */
export interface Contents {
  objects?: KubeObject[];
  paste?: Paste;
  saved?: Source;
  collection?: Collection;
  /** One sentence for each part that could not be read. */
  damage?: string[];
  /** It has bytes that are not text in an encoding that is read. */
  isUndecodable?: boolean;
}

/** A file that can be read more than once: one on disk, or its bytes. */
export interface RawFile {
  label: string;
  from: string | Buffer;
  size: number;
  /** Its first bytes, as they are and after gzip is undone. */
  head: Buffer;
  unpackedHead: Buffer;
  /** All of it, after gzip is undone. */
  chunks: () => Chunks;
}

/** A file that holds other files, each of which is then read as an input. These formats are tried first. */
export interface ArchiveFormat {
  name: string;
  recognises(file: RawFile): boolean;
  unpack(file: RawFile): Promise<Tree>;
}

/** The first format that recognises a text opens it. */
export interface TextFormat {
  name: string;
  /** The lowest is tried first. The default, 0, comes before the formats that take any objects or any paste. */
  order?: number;
  recognises(file: TextFile): boolean;
  open(file: TextFile): Contents[];
}
