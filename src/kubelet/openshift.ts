import { requirementsOf, selects } from '../kube';
import type {
  KubeletConfig,
  KubeletConfigSource,
  LabelSelector,
  MachineConfig,
  MachineConfigPool,
  Node,
} from '../kube';
import { compareText } from '../model/refs';
import type { View } from '../snapshot/view';
import { listed } from '../text/prose';
import { CURRENT_CONFIG } from './platform';

export const ROLE = 'machineconfiguration.openshift.io/role';

/** To the Machine Config Operator an empty selector matches nothing. */
export const isSelected = (selector: LabelSelector | undefined, labels: Record<string, string> | undefined): boolean =>
  selector !== undefined && requirementsOf(selector).length > 0 && selects(selector, labels);

/** `master` beats a custom pool, which beats `worker`. Without the pools, the rendered config's name shows it. */
export function poolNameOf(node: Node, pools: readonly MachineConfigPool[] = []): string | undefined {
  const { labels = {}, annotations = {} } = node.metadata;
  const names = pools.filter(({ spec }) => isSelected(spec.nodeSelector, labels)).map(({ metadata }) => metadata.name);
  const rendered = /^rendered-(.+)-[\da-f]+$/.exec(annotations[CURRENT_CONFIG] ?? '')?.[1];
  const byRole = ['master', 'worker'].find((role) => `node-role.kubernetes.io/${role}` in labels);
  return (
    names.find((name) => name === 'master') ?? names.find((name) => name !== 'worker') ?? rendered ?? names[0] ?? byRole
  );
}

/** The operator numbers a pool's KubeletConfigs as they come. */
const suffixOf = ({ metadata }: KubeletConfig): number =>
  Number(metadata.annotations?.['machineconfiguration.openshift.io/mc-name-suffix']) || 0;
const createdAt = ({ metadata }: KubeletConfig): string => metadata.creationTimestamp ?? '';

export const poolLabel = (pool: string): string => `pools.operator.machineconfiguration.openshift.io/${pool}`;

/** The KubeletConfigs that reach a pool: its own, and those of the pools that it inherits from. The last replaces the rest. */
export function configsReaching(
  name: string,
  pools: readonly MachineConfigPool[],
  configs: readonly KubeletConfig[],
): KubeletConfig[] {
  const own = pools.find(({ metadata }) => metadata.name === name);
  const inherited = pools.filter(({ metadata }) =>
    isSelected(own?.spec.machineConfigSelector, { [ROLE]: metadata.name }),
  );
  const labels = own ? [own, ...inherited].map(({ metadata }) => metadata.labels) : [{ [poolLabel(name)]: '' }];
  return configs
    .filter(({ spec }) => labels.some((one) => isSelected(spec.machineConfigPoolSelector, one)))
    .sort((a, b) => suffixOf(a) - suffixOf(b) || compareText(createdAt(a), createdAt(b)));
}

export const sourceOfKubeletConfig = ({ metadata, spec }: KubeletConfig): KubeletConfigSource => ({
  file: `kubeletconfig/${metadata.name}`,
  format: 'kubelet-config',
  config: spec.kubeletConfig,
});

/** MachineConfigs are applied in the order of their names, and the last to write a file wins. */
export function sourcesOfMachineConfigs(configs: readonly MachineConfig[]): KubeletConfigSource[] {
  const byPath = new Map<string, KubeletConfigSource>();
  for (const { metadata, spec } of configs.toSorted((a, b) => compareText(a.metadata.name, b.metadata.name))) {
    for (const source of spec.kubeletFiles) {
      byPath.set(source.file, { ...source, file: `machineconfig/${metadata.name}:${source.file}` });
    }
  }
  return [...byPath.values()];
}

/** The MachineConfigs that a node runs, as far as they were collected. */
export function machineConfigsOf(view: View, node: Node): MachineConfig[] {
  const { items: all } = view.optional.list('MachineConfig');
  const { items: pools } = view.optional.list('MachineConfigPool');
  const current = node.metadata.annotations?.[CURRENT_CONFIG];
  const rendered = all.find(({ metadata }) => metadata.name === current);
  if (rendered || all.length === 0) return rendered ? [rendered] : [];
  const names = pools
    .flatMap(({ spec, status }) => [status.configuration, spec.configuration])
    .find((configuration) => current !== undefined && configuration?.name === current)
    ?.source?.map(({ name }) => name);
  const lacks = (what: string): void =>
    view.note({ resource: 'machineconfigs', reason: 'not-collected', message: `The input lacks ${what}.` });
  if (!names) {
    const pool = poolNameOf(node, pools);
    const config = current ?? 'the rendered MachineConfig';
    lacks(`${config}, which ${node.metadata.name} runs. Its pool's MachineConfigs stand in for it`);
    return all.filter(({ metadata }) => pool !== undefined && metadata.labels?.[ROLE] === pool);
  }
  const lacking = names.filter((name) => name.includes('kubelet') && !all.some((one) => one.metadata.name === name));
  if (lacking.length > 0) lacks(`the MachineConfigs ${listed(lacking)}, which set up the kubelet`);
  return all.filter(({ metadata }) => names.includes(metadata.name));
}
