import { hasMagic } from '../bytes';
import type { ArchiveFormat } from '../format';

export default {
  recognises: ({ head }) => hasMagic(head, '504b0304') || hasMagic(head, '504b0506'),
  unpack: async ({ from, label, size }) => (await import('../archives/zip')).openZip(from, label, size),
} satisfies ArchiveFormat;
