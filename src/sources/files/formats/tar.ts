import type { ArchiveFormat } from '../format';

export default {
  recognises: ({ head }) => head.toString('latin1', 257, 262) === 'ustar',
  unpack: async (file) => (await import('../archives/tar')).openTar(file),
} satisfies ArchiveFormat;
