import { formatSelector, isConditionTrue, type KubeletConfig, type MachineConfigPool, type Node } from '../../kube';
import type { Operation } from '../../model/action';
import { refTo } from '../../model/refs';
import type { View } from '../../snapshot/view';
import { assemble, type Kubelet } from '../kubelet';
import { configsReaching, picks, poolLabel, poolNameOf, sourceOfKubeletConfig } from '../openshift';
import { CURRENT_CONFIG, DESIRED_CONFIG } from '../platform';
import type { Fault } from './fault';
import { requestedSettings, unmetRequests } from './in-effect';
import { checkWritten } from './index';

type Obstruction = Pick<Fault, 'text' | 'advice' | 'operations'>;

const about = (config: KubeletConfig, obstruction: Obstruction): Fault => ({
  code: 'not-in-effect',
  fields: Object.keys(config.spec.kubeletConfig),
  source: `kubeletconfig/${config.metadata.name}`,
  culprit: refTo(config),
  ...obstruction,
});

/** The operator adds a condition for each attempt, and a `Failure` has the status `False`. */
const failureOf = ({ status }: KubeletConfig): string | undefined => {
  const last = status.conditions?.at(-1);
  return last?.type === 'Failure' ? (last.message ?? 'Failure') : undefined;
};

/** A KubeletConfig that reaches no node at all. */
function checkAccepted(
  config: KubeletConfig,
  pools: readonly MachineConfigPool[] | undefined,
  pool = 'worker',
): Fault[] {
  const {
    metadata: { name },
    spec: { machineConfigPoolSelector: selector },
  } = config;
  const quote = failureOf(config);
  const selectsNone = pools
    ? !pools.some(({ metadata }) => picks(selector, metadata.labels))
    : !selector || !formatSelector(selector) || quote?.includes('could not find any MachineConfigPool');
  if (selectsNone) {
    const patch = [
      { op: 'add', path: '/spec/machineConfigPoolSelector', value: { matchLabels: { [poolLabel(pool)]: '' } } },
    ];
    const wanted = selector && formatSelector(selector);
    const obstruction: Obstruction = {
      text: `KubeletConfig ${name} selects no pool: ${wanted ? `no MachineConfigPool has the labels ${wanted}` : 'it has no machineConfigPoolSelector'}`,
      advice: `Point ${name} at the ${pool} pool, if that is the one it is for`,
      operations: [{ do: 'patch', description: 'Select the pool', target: refTo(config), patch }],
    };
    return [{ ...about(config, obstruction), quote }];
  }
  const obstruction = {
    text: `the Machine Config Operator refused KubeletConfig ${name}`,
    advice: `Correct ${name} as the message says`,
  };
  return quote === undefined ? [] : [{ ...about(config, obstruction), quote }];
}

/** Why a node does not yet run its pool's newest configuration, if it does not. */
function delayOf(node: Node, pool: MachineConfigPool | undefined, name: string): Obstruction | undefined {
  const annotations = node.metadata.annotations ?? {};
  const [current, newest] = [
    annotations[CURRENT_CONFIG],
    pool?.spec.configuration?.name || annotations[DESIRED_CONFIG],
  ];
  if (!current || !newest || current === newest) return undefined;
  const lead = `KubeletConfig ${name} has not rolled out`;
  const poolName = pool?.metadata.name ?? poolNameOf(node) ?? '';
  const target = { kind: 'MachineConfigPool', name: poolName };
  if (pool?.spec.paused) {
    return {
      text: `${lead}: the pool ${poolName} is paused`,
      advice: 'Resume the pool, which reboots its nodes in turn',
      operations: [{ do: 'patch', description: 'Resume it', target, patch: { spec: { paused: false } }, merge: true }],
    };
  }
  const operations: Operation[] = [
    { do: 'inspect', description: 'See how far it is', verb: 'describe', what: target, flags: [] },
  ];
  const reason = annotations['machineconfiguration.openshift.io/reason'];
  return pool && isConditionTrue(pool, 'Degraded')
    ? {
        text: `${lead}: the pool ${poolName} is degraded${reason ? ` (${reason})` : ''}`,
        advice: 'Mend what degrades the pool',
        operations,
      }
    : {
        text: `${lead}: the node runs ${current}, not yet ${newest}`,
        advice: 'Wait for the pool to reach this node',
        operations,
      };
}

function checkReaching(view: View, kubelet: Kubelet, node: Node, configs: readonly KubeletConfig[]): Fault[] {
  const { items: pools } = view.optional.list('MachineConfigPool');
  const poolName = poolNameOf(node, pools) ?? '';
  const reaching = configsReaching(poolName, pools, configs).filter((config) => failureOf(config) === undefined);
  const pool = pools.find(({ metadata }) => metadata.name === poolName);
  const last = reaching.at(-1);
  return reaching.flatMap((config) => {
    const { name } = config.metadata;
    const asked = assemble({ node, version: kubelet.version, sources: [sourceOfKubeletConfig(config)] });
    const unmet = unmetRequests(requestedSettings(asked, false), kubelet.effective);
    const replaced: Obstruction | false | undefined = last &&
      last !== config && {
        text: `KubeletConfig ${last.metadata.name} replaces ${name} whole, since both select the pool ${poolName}`,
        advice: `Move the settings of ${name} into ${last.metadata.name}, and delete ${name}`,
        operations: [{ do: 'edit', description: 'Add the settings', what: refTo(last) }],
      };
    const reason = replaced || delayOf(node, pool, name);
    const reasons =
      reason && (unmet.length > 0 || !kubelet.isComplete)
        ? [{ ...about(config, reason), likely: unmet.length === 0 }]
        : [];
    // A running kubelet has accepted what is in effect, but the node may yet be given the rest.
    const own = replaced
      ? []
      : checkWritten(asked).filter(({ stops }) => !(stops && kubelet.observed && unmet.length === 0));
    const explained = unmet.map((fault) =>
      reason ? { ...fault, advice: reason.advice, operations: reason.operations } : fault,
    );
    return [...own, ...reasons, ...explained].map((fault) => ({ ...fault, culprit: refTo(config) }));
  });
}

/** What OpenShift 4's KubeletConfigs ask for, against what this kubelet has. */
export function checkKubeletConfigs(view: View, kubelet: Kubelet): Fault[] {
  const {
    node,
    platform,
    configs: { main },
  } = kubelet;
  if (platform !== 'openshift-4') return [];
  const [configs, pools] = [view.optional.list('KubeletConfig'), view.optional.list('MachineConfigPool')];
  if (configs.gap && configs.gap.reason !== 'not-collected') view.note(configs.gap);
  const own = configs.items.filter(
    (config) => main?.format !== 'kubelet-config' || main.file === sourceOfKubeletConfig(config).file,
  );
  // Every cluster has a master and a worker pool, so files that hold both are taken to hold them all.
  const hasAll =
    pools.complete || ['master', 'worker'].every((name) => pools.items.some(({ metadata }) => metadata.name === name));
  return [
    ...own.flatMap((config) =>
      checkAccepted(config, hasAll ? pools.items : undefined, node && poolNameOf(node, pools.items)),
    ),
    ...(node ? checkReaching(view, kubelet, node, configs.items) : []),
  ];
}
