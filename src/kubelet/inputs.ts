import { groupBy, type KubeletConfigSource, type KubeletInput } from '../kube';
import type { View } from '../snapshot/view';
import { isDropIn } from './config-layers';
import { ROLE, sourceOfKubeletConfig, sourcesOfMachineConfigs } from './openshift';

/** What was copied off nodes; with `expected`, what `--expect` names. */
export const inputsIn = (view: View, expected = false): KubeletInput[] =>
  view.optional.list('KubeletInput').items.filter((input) => (input.expected ?? false) === expected);

const shortName = (host: string): string => (/^[\d.]+$/.test(host) ? host : host.replace(/\..*/s, '')).toLowerCase();

/** A journal may have the short host name where the Node has the long one. */
export const isSameHost = (a: string, b: string): boolean => shortName(a) === shortName(b);

function sharedFolders(a: KubeletConfigSource, b: KubeletConfigSource): number {
  const [ours, theirs] = [a, b].map(({ file }) => file.split(/[/\\]/).slice(0, -1)) as [string[], string[]];
  const at = ours.findIndex((folder, index) => folder !== theirs[index]);
  return at < 0 ? ours.length : at;
}

/**
 * One kubelet has one main file, one process and one /configz. Several of a kind are several kubelets, and each other
 * source goes with those that name the same node, or else with those that lie nearest to it.
 */
export function splitByKubelet(sources: KubeletConfigSource[]): KubeletConfigSource[][] {
  const isSingular = (source: KubeletConfigSource): boolean =>
    ['config', 'configz', 'process', 'node-config', 'flagz'].includes(source.format) && !isDropIn(source, sources);
  const journals = groupBy(
    sources.filter(({ format, node }) => format === 'journal' && node),
    ({ node }) => node,
  );
  const kinds = [
    ...groupBy(sources.filter(isSingular), ({ format }) => format).values(),
    [...journals.values()].flatMap((all) => all.slice(0, 1)),
  ];
  const heads = kinds.reduce((most, kind) => (kind.length > most.length ? kind : most), []);
  if (heads.length <= 1) return sources.length > 0 ? [sources] : [];
  const groups = new Map(heads.map((head) => [head, [head]]));
  for (const source of sources.filter((one) => !groups.has(one))) {
    const nearness = heads.map((head) =>
      head.node && source.node && isSameHost(head.node, source.node) ? Infinity : sharedFolders(head, source),
    );
    const nearest = nearness.reduce((a, b) => Math.max(a, b));
    for (const head of heads.filter((_, index) => nearness[index] === nearest)) groups.get(head)?.push(source);
  }
  return [...groups.values()];
}

export const nodeNamedIn = (sources: KubeletConfigSource[]): string | undefined =>
  sources.find(({ node }) => node)?.node;

/** The sources that tell of a node: those that name it, or else the only ones, if they name no other. */
export function sourcesAbout(inputs: KubeletConfigSource[], node: string): KubeletConfigSource[] {
  const groups = splitByKubelet(inputs);
  const inPath = ({ file }: KubeletConfigSource): boolean =>
    file.split(/[/\\]/).some((part) => part === node || part.startsWith(`${node}.`));
  const named = groups.find((group) =>
    group.some((source) => (source.node ? isSameHost(source.node, node) : inPath(source))),
  );
  const [only = []] = groups;
  return named ?? (groups.length === 1 && nodeNamedIn(only) === undefined ? only : []);
}

/** OpenShift's objects where no node is at hand: each KubeletConfig, each rendered config, and each role's configs. */
export function looseOpenShiftSources(view: View): KubeletConfigSource[][] {
  const machineConfigs = view.optional.list('MachineConfig').items.filter(({ spec }) => spec.kubeletFiles.length > 0);
  const roles = groupBy(machineConfigs, ({ metadata }) => metadata.labels?.[ROLE] ?? metadata.name);
  if (roles.size > 0) return [...roles.values()].map(sourcesOfMachineConfigs);
  return view.optional.list('KubeletConfig').items.map((config) => [sourceOfKubeletConfig(config)]);
}
