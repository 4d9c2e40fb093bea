import type { TextFormat } from '../format';
import { readKubeletInputs } from '../kubelet';

export default {
  name: "a kubelet's config, flags or journal",
  order: 2,
  recognises: ({ text, label }) => readKubeletInputs(text, label) !== undefined,
  open: ({ text, label }) => [{ objects: readKubeletInputs(text, label) }],
} satisfies TextFormat;
