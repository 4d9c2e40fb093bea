// How a kubelet's settings are changed on each platform.
import { isRecord, minorOf } from '../kube';
import { configsReaching, isSelected, poolLabel, poolNameOf } from '../kubelet/openshift';
import { platformOfNode } from '../kubelet/platform';
import { definitionOf } from '../kubelet/table';
import { partsOf } from '../kubelet/values';
import type { Intent, KubeletTarget, Operation } from '../model/action';
import { refTo } from '../model/refs';
import type { View } from '../snapshot/view';
import { listed } from '../text/prose';
import { manual, patchObject } from './actions';
import { restartUnit } from './shell-commands';

type Settings = Record<string, unknown>;

/** YAML on one line. A text is left bare only where it cannot be taken for anything else. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (isRecord(value)) return `{${Object.entries(value).map(inlineEntry).join(', ')}}`;
  return typeof value === 'string' && /^[a-z]\w*\.[\w.]+$|^\d+(%|[KMGT]i)$/.test(value) ? value : JSON.stringify(value);
}

const inlineEntry = ([key, value]: [string, unknown]): string => `${inline(key)}: ${inline(value)}`;

const fieldLines = (settings: Settings): string[] =>
  Object.entries(settings).map(([key, value]) => `${key}: ${inline(value)}`);

export function restartKubelet({ name = 'the node', platform }: KubeletTarget, reloadUnits = false): Operation {
  const unit = platform === 'openshift-3' ? 'atomic-openshift-node' : 'kubelet';
  return restartUnit('Restart the kubelet', name, unit, reloadUnits);
}

function inConfigFile(target: KubeletTarget, settings: Settings): Operation[] {
  const flags = Object.keys(settings)
    .flatMap((key) => definitionOf(key)?.flag ?? [])
    .map((flag) => `--${flag}`);
  const caveat = flags.length > 0 ? ` (if it has ${listed(flags, 3, 'or')}, change that: flags beat the file)` : '';
  const where = target.name === undefined ? 'In' : `On ${target.name}, in`;
  const edit = `${where} the kubelet's --config file, set ${listed(fieldLines(settings), 9)}${caveat}`;
  return [manual(edit), restartKubelet(target)];
}

function inKubeletArguments(target: KubeletTarget, settings: Settings): Operation[] {
  const lines = Object.entries(settings).flatMap(([key, value]) => {
    const isOld = key === 'allowedUnsafeSysctls' && (target.minor ?? 11) < 11;
    const flag = isOld ? 'experimental-allowed-unsafe-sysctls' : definitionOf(key)?.flag;
    return flag ? `${flag}: [${JSON.stringify(partsOf(key, value).join())}]` : [];
  });
  const file =
    (target.minor ?? 0) >= 10
      ? "node-config.yaml of the node group's ConfigMap in openshift-node"
      : '/etc/origin/node/node-config.yaml';
  return [manual(`Under kubeletArguments in ${file}, set ${listed(lines, 9)}`), restartKubelet(target)];
}

/** A second KubeletConfig for a pool would replace the first whole, so one that exists is patched. */
function inKubeletConfig(view: View, { name }: KubeletTarget, settings: Settings): Operation[] {
  const node = name === undefined ? undefined : view.get('Node', name).value;
  const [pools, configs] = [view.list('MachineConfigPool').items, view.list('KubeletConfig')];
  const pool = (node && poolNameOf(node, pools)) ?? 'worker';
  const rollout = `the ${pool} pool's nodes then reboot in turn`;
  const only = configs.items.length === 1 ? configs.items[0] : undefined;
  const existing = node ? configsReaching(pool, pools, configs.items).at(-1) : only;
  if (existing) {
    const patch = { spec: { kubeletConfig: settings } };
    return [patchObject(`Add it to the pool's KubeletConfig; ${rollout}`, refTo(existing), patch, { merge: true })];
  }

  const key = poolLabel(pool);
  const manifest = [
    'apiVersion: machineconfiguration.openshift.io/v1',
    'kind: KubeletConfig',
    `metadata: {name: ${JSON.stringify(`${pool}-kubelet`)}}`,
    'spec:',
    '  machineConfigPoolSelector:',
    `    matchLabels: {${JSON.stringify(key)}: ""}`,
    '  kubeletConfig:',
    ...fieldLines(settings).map((line) => `    ${line}`),
  ].join('\n');
  const labels = pools.find(({ metadata }) => metadata.name === pool)?.metadata.labels;
  const isLabelled = pool === 'master' || pool === 'worker' || isSelected({ matchLabels: { [key]: '' } }, labels);
  const target = { kind: 'MachineConfigPool', name: pool };
  const description = 'Give the pool a label to be selected by';
  const caveat = configs.complete ? '' : ' (if the pool has one, add to that: only the newest counts)';
  const create: Operation = {
    do: 'createManifest',
    description: `Create a KubeletConfig${caveat}; ${rollout}`,
    manifest,
  };
  return isLabelled ? [create] : [{ do: 'label', description, target, key, value: '' }, create];
}

export function expandSetKubelet(
  view: View,
  { node, settings }: Extract<Intent, { do: 'setKubelet' }>,
  tool: 'oc' | 'kubectl',
): Operation[] {
  const onPlatform = (target: KubeletTarget): Operation[] => {
    if (target.platform === 'openshift-4') return inKubeletConfig(view, target, settings);
    return target.platform === 'openshift-3' ? inKubeletArguments(target, settings) : inConfigFile(target, settings);
  };
  if (typeof node === 'object') return onPlatform(node);
  const object = node === undefined ? undefined : view.get('Node', node).value;
  const minor = minorOf(object?.status.nodeInfo?.kubeletVersion);
  if (object || tool !== 'oc')
    return onPlatform({ name: node, platform: object ? platformOfNode(object) : 'kubernetes', minor });
  // Without the Node, only the use of `oc` hints at the platform.
  const where = `on OpenShift 4 in a KubeletConfig for the pool of ${node ?? 'its node'}, elsewhere in its kubelet's config file`;
  return [manual(`Set ${listed(fieldLines(settings), 9)}: ${where}, and restart the kubelet`)];
}
