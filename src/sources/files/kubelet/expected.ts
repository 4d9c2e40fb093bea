import { UsageError } from '../../../errors';
import { prune, type Kind, type KubeletInput, type ObjectOf } from '../../../kube';
import { sourceOfKubeletConfig, sourcesOfMachineConfigs } from '../../../kubelet/openshift';
import { openFiles } from '../index';

/** What `--expect` names, in any of the formats that hold a kubelet's settings. */
export async function readExpected(paths: string[]): Promise<KubeletInput[]> {
  const source = await openFiles(paths);
  const all = async <K extends Kind>(kind: K): Promise<ObjectOf<K>[]> =>
    (await source.read({ kind })).objects as ObjectOf<K>[];
  try {
    const sources = [
      ...(await all('KubeletInput')),
      ...(await all('KubeletConfig')).map(sourceOfKubeletConfig),
      ...sourcesOfMachineConfigs(await all('MachineConfig')),
      ...(await all('NodeConfigz')).map(({ metadata, kubeletconfig }) => ({
        file: metadata.name,
        format: 'configz',
        config: kubeletconfig,
      })),
    ];
    if (sources.length === 0) {
      throw new UsageError(
        `--expect takes a kubelet's config file, flags, KubeletConfig or MachineConfig, and ${paths.join(', ')} holds none.`,
      );
    }
    return sources.map((expected, index) =>
      prune('KubeletInput', { ...expected, expected: true, metadata: { name: `expected ${index}` } }),
    );
  } finally {
    source.close();
  }
}
