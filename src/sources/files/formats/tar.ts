import { hasMagic } from '../bytes';
import { isOftenNeeded } from '../collections/layouts';
import type { ArchiveFormat } from '../format';

export default {
  name: 'tar',
  recognises: ({ unpackedHead }) => hasMagic(unpackedHead.subarray(257), Buffer.from('ustar').toString('hex')),
  unpack: async ({ chunks, label }) => (await import('../archives/tar')).openTar(chunks, label, isOftenNeeded),
} satisfies ArchiveFormat;
