import { hasMagic } from '../bytes';
import type { ArchiveFormat } from '../format';

export default {
  // A zip archive is read from its end, which a gzip stream does not allow.
  recognises: ({ head, isGzipped }) => !isGzipped && (hasMagic(head, '504b0304') || hasMagic(head, '504b0506')),
  unpack: async (file) => (await import('../archives/zip')).openZip(file),
} satisfies ArchiveFormat;
