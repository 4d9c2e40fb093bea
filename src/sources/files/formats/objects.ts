import { describeDamage } from '../damage';
import type { Contents, TextFormat } from '../format';
import { readKubeletInputs } from '../kubelet';
import { documentItems } from '../objects';
import { isUsablePaste } from '../paste/objects';

/** Where the rest of the text was read, a broken kubelet file in it is only a gap. */
function kubeletInputsAmid(text: string, label: string): Contents {
  try {
    return { objects: readKubeletInputs(text, label) };
  } catch (error) {
    return { damage: [describeDamage(label, error)] };
  }
}

/** The output of `get` and `describe`, alone or in a paste. */
export default {
  order: 1,
  recognises: ({ parsed: { paste }, objects }) => objects.length > 0 || (paste !== undefined && isUsablePaste(paste)),
  open({ text, label, parsed: { values, paste }, objects, damage }) {
    const own = { objects, damage, paste: paste && isUsablePaste(paste) ? paste : undefined };
    const hasConfig = documentItems(values).some(
      ({ kind }) => kind === 'KubeletConfiguration' || kind === 'NodeConfig',
    );
    const others = hasConfig ? text : paste?.others.join('\n');
    return others ? [own, kubeletInputsAmid(others, label)] : [own];
  },
} satisfies TextFormat;
