import { flag, number, objectOrEmpty, text, textMap, texts, type Infer } from '../kube/objects/shape';
import type { Lookup, View } from '../snapshot/view';
import { fileSourcesOf, isLacking } from './inputs';
import { assemble } from './kubelet';
import { isZero } from './values';

const settings = objectOrEmpty({
  serializeImagePulls: flag,
  maxParallelImagePulls: number,
  registryPullQPS: number,
  registryBurst: number,
  evictionHard: textMap,
  evictionSoft: textMap,
  evictionSoftGracePeriod: textMap,
  evictionMinimumReclaim: textMap,
  evictionPressureTransitionPeriod: text,
  imageGCHighThresholdPercent: number,
  imageGCLowThresholdPercent: number,
  allowedUnsafeSysctls: texts,
  maxPods: number,
  podPidsLimit: number,
  cgroupDriver: text,
  runtimeRequestTimeout: text,
  cpuManagerPolicy: text,
  topologyManagerPolicy: text,
});

/** The settings in effect that decide whether pods start, with their defaults filled in. */
export type KubeletSettings = Infer<typeof settings>;

/** From /configz, which costs one read; else from the files at hand, if they account for the config file. */
export function kubeletOf(view: View, name: string): Lookup<KubeletSettings> {
  const configz = view.optional.get('NodeConfigz', name);
  if (configz.state === 'found') return { state: 'found', value: settings(configz.value.kubeletconfig) };
  if (configz.state === 'absent') return configz;
  const value = isLacking(configz) ? view.optional.memo(fromFiles, name) : undefined;
  if (value) return { state: 'found', value };
  view.note(configz.gap);
  return configz;
}

function fromFiles(view: View, name: string): KubeletSettings | undefined {
  const node = view.get('Node', name).value;
  const sources = fileSourcesOf(view, name, node);
  const kubelet = sources.length > 0 ? assemble({ name, node, sources }) : undefined;
  if (!kubelet?.isComplete) return undefined;
  // Like /configz, this leaves out the maps and lists that are empty.
  const values = [...kubelet.effective].filter(([, { value }]) => typeof value !== 'object' || !isZero(value));
  return settings(Object.fromEntries(values.map(([key, { value }]) => [key, value])));
}
