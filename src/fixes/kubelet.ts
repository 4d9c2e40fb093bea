import type { Node } from '../kube/objects/node';
import { isRecord } from '../kube/objects/shape';
import { minorOf } from '../kube/version';
import { configsReaching, picks, poolLabel, poolNameOf } from '../kubelet/openshift';
import { platformOfNode, type Platform } from '../kubelet/platform';
import { definitionOf } from '../kubelet/table';
import { partsOf } from '../kubelet/values';
import type { Step } from '../model/report';
import type { View } from '../snapshot/view';
import type { CommandLine } from '../text/command-line';
import { listed } from '../text/prose';

type Settings = Record<string, unknown>;

/** The kubelet that is to be changed. Files may tell of one without naming its node. */
export interface Target {
  name?: string;
  node?: Node;
  platform: Platform;
  minor?: number;
}

/** YAML on one line. A text is left bare only where it cannot be taken for anything else. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (isRecord(value))
    return `{${Object.entries(value)
      .map(([key, item]) => `${inline(key)}: ${inline(item)}`)
      .join(', ')}}`;
  return typeof value === 'string' && /^[a-z]\w*\.[\w.]+$|^\d+(%|[KMGT]i)$/.test(value) ? value : JSON.stringify(value);
}

const fieldLines = (settings: Settings): string[] =>
  Object.entries(settings).map(([key, value]) => `${key}: ${inline(value)}`);

export function restartStep({ name = 'the node', platform }: Target): Step {
  const unit = platform === 'openshift-3' ? 'atomic-openshift-node' : 'kubelet';
  return { description: 'Restart the kubelet', command: `systemctl restart ${unit}`, node: name };
}

function inConfigFile(target: Target, settings: Settings): Step[] {
  const flags = Object.keys(settings)
    .flatMap((key) => definitionOf(key)?.flag ?? [])
    .map((flag) => `--${flag}`);
  const caveat = flags.length > 0 ? ` (if it has ${listed(flags, 3, 'or')}, change that: flags beat the file)` : '';
  const where = target.name === undefined ? 'In' : `On ${target.name}, in`;
  return [
    { description: `${where} the kubelet's --config file, set ${listed(fieldLines(settings), 9)}${caveat}` },
    restartStep(target),
  ];
}

function inKubeletArguments(target: Target, settings: Settings): Step[] {
  const lines = Object.entries(settings).flatMap(([key, value]) => {
    const isOld = key === 'allowedUnsafeSysctls' && (target.minor ?? 11) < 11;
    const flag = isOld ? 'experimental-allowed-unsafe-sysctls' : definitionOf(key)?.flag;
    return flag ? `${flag}: [${JSON.stringify(partsOf(key, value).join())}]` : [];
  });
  const file =
    (target.minor ?? 0) >= 10
      ? "node-config.yaml of the node group's ConfigMap in openshift-node"
      : '/etc/origin/node/node-config.yaml';
  return [{ description: `Under kubeletArguments in ${file}, set ${listed(lines, 9)}` }, restartStep(target)];
}

/** A second KubeletConfig for a pool would replace the first whole, so one that exists is patched. */
function inKubeletConfig(view: View, cli: CommandLine, { node }: Target, settings: Settings): Step[] {
  const [pools, configs] = [view.optional.list('MachineConfigPool').items, view.optional.list('KubeletConfig')];
  const pool = (node && poolNameOf(node, pools)) ?? 'worker';
  const rollout = `the ${pool} pool's nodes then reboot in turn`;
  const existing = node
    ? configsReaching(pool, pools, configs.items).at(-1)
    : configs.items.length === 1
      ? configs.items[0]
      : undefined;
  if (existing) {
    const patch = JSON.stringify({ spec: { kubeletConfig: settings } });
    const description = `Add it to the pool's KubeletConfig; ${rollout}`;
    return [{ description, command: cli.on('patch', existing, '--type', 'merge', '-p', patch) }];
  }
  const manifest = [
    'apiVersion: machineconfiguration.openshift.io/v1',
    'kind: KubeletConfig',
    `metadata: {name: ${JSON.stringify(`${pool}-kubelet`)}}`,
    'spec:',
    '  machineConfigPoolSelector:',
    `    matchLabels: {${JSON.stringify(poolLabel(pool))}: ""}`,
    '  kubeletConfig:',
    ...fieldLines(settings).map((line) => `    ${line}`),
  ];
  const labels = pools.find(({ metadata }) => metadata.name === pool)?.metadata.labels;
  const isLabelled =
    pool === 'master' || pool === 'worker' || picks({ matchLabels: { [poolLabel(pool)]: '' } }, labels);
  const label = cli.command('label', 'machineconfigpool', pool, `${poolLabel(pool)}=`, '--overwrite');
  const caveat = configs.complete ? '' : ' (if the pool has one, add to that: only the newest counts)';
  return [
    ...(isLabelled ? [] : [{ description: 'Give the pool a label to be selected by', command: label }]),
    {
      description: `Create a KubeletConfig${caveat}; ${rollout}`,
      command: [`${cli.command('create', '-f', '-')} <<'EOF'`, ...manifest, 'EOF'].join('\n'),
    },
  ];
}

export function stepsToSet(view: View, cli: CommandLine, target: Target, settings: Settings): Step[] {
  if (target.platform === 'openshift-4') return inKubeletConfig(view, cli, target, settings);
  return target.platform === 'openshift-3' ? inKubeletArguments(target, settings) : inConfigFile(target, settings);
}

/** The steps that give a node's kubelet these settings, in the way of its platform. */
export function changeKubelet(view: View, cli: CommandLine, name: string, settings: Settings): Step[] {
  const node = view.optional.get('Node', name).value;
  if (node) {
    const minor = minorOf(node.status.nodeInfo?.kubeletVersion);
    return stepsToSet(view, cli, { name, node, platform: platformOfNode(node), minor }, settings);
  }
  const plain = inConfigFile({ name, platform: 'kubernetes' }, settings);
  if (cli.tool !== 'oc') return plain;
  // Without the Node, only the use of `oc` hints at the platform.
  const description = `Set ${listed(fieldLines(settings), 9)}: on OpenShift 4 in a KubeletConfig for the pool of ${name}, elsewhere in its kubelet's config file, and restart the kubelet`;
  return [{ description }];
}
