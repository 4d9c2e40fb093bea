import { hasMagic } from '../bytes';
import { isOftenNeeded } from '../collections/layouts';
import type { ArchiveFormat } from '../format';
import { LIMITS } from '../limits';

export default {
  recognises: ({ head }) => hasMagic(head.subarray(257), Buffer.from('ustar').toString('hex')),
  unpack: async ({ chunks, label }) =>
    (await import('../archives/tar')).openTar(() => chunks(LIMITS.freeArchiveBytes), label, isOftenNeeded),
} satisfies ArchiveFormat;
