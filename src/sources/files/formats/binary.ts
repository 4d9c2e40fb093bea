import type { TextFormat } from '../format';
import { readKubeletInputs } from '../kubelet';
import type { TextFile } from '../text-file';

const HEAD_LENGTH = 2 ** 16;

/** Of binary files only /proc/PID/cmdline is read. */
const cmdlineIn = ({ raw, label }: TextFile) => (raw.length <= HEAD_LENGTH ? readKubeletInputs(raw, label) : undefined);

export default {
  order: -1,
  // A terminal's log can have a stray NUL too.
  recognises(file) {
    const head = file.raw.slice(0, HEAD_LENGTH);
    const nuls = head.split('\0').length - 1;
    return nuls > head.length / 200 || (nuls > 0 && cmdlineIn(file) !== undefined);
  },
  open: (file) => [{ objects: cmdlineIn(file) }],
} satisfies TextFormat;
