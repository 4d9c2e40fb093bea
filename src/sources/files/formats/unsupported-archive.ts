import { UsageError } from '../../../errors';
import { hasMagic } from '../bytes';
import type { ArchiveFormat } from '../format';

const MAGIC = { xz: 'fd377a585a00', bzip2: '425a68', zstd: '28b52ffd', '7z': '377abcaf271c', rar: '526172211a07' };
const packerOf = (head: Buffer): string | undefined =>
  Object.entries(MAGIC).find(([, hex]) => hasMagic(head, hex))?.[0];

export default {
  recognises: ({ head }) => packerOf(head) !== undefined,
  unpack({ head, label }) {
    throw new UsageError(`${label} is packed with ${packerOf(head) ?? ''}. Unpack it, and name the folder.`);
  },
} satisfies ArchiveFormat;
