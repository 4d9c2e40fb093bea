import { formatAmount, type Signal } from '../../facts/signals';
import type { NodeStats } from '../../kube/objects/node';
import type { View } from '../../snapshot/view';
import { listed, qualifiedName, refTo, type Evidence, type Ref } from '../authoring';

/** A pod is blamed only for at least this share of what is in use. */
const BLAME = 0.1;
const MAX_PODS = 3;

export interface Usage {
  /** The pods that use a large share, the largest first. */
  culprits: Ref[];
  /** What neither a pod nor an image accounts for. */
  unaccounted?: number;
  evidence: Evidence[];
}

type PodStats = NonNullable<NodeStats['pods']>[number];

function useOf({ name }: Signal, pod: PodStats): number | undefined {
  if (name === 'memory.available') return pod.memory?.workingSetBytes;
  if (name === 'pid.available') return pod.process_stats?.process_count;
  return name.endsWith('inodesFree') ? pod['ephemeral-storage']?.inodesUsed : pod['ephemeral-storage']?.usedBytes;
}

/** Who uses what a signal measures, by the kubelet's statistics: its eviction messages can blame an innocent container. */
export function usageOf(view: View, node: string, signal: Signal): Usage {
  const stats = view.get('NodeStats', node).value;
  const { name, capacity, available } = signal;
  if (!stats || capacity === undefined || available === undefined) return { culprits: [], evidence: [] };
  const { fs, runtime } = stats.node;
  const isDisk = signal.condition === 'DiskPressure';
  const isOneDisk = fs?.capacityBytes === runtime?.imageFs?.capacityBytes;
  const [own, inodes] = [name.startsWith('imagefs') ? runtime?.imageFs : fs, name.endsWith('inodesFree')];
  const images =
    isDisk && (isOneDisk || own !== fs)
      ? inodes
        ? runtime?.imageFs?.inodesUsed
        : runtime?.imageFs?.usedBytes
      : undefined;
  // A filesystem's reserved blocks are neither used nor available.
  const used = isDisk && !inodes && own === fs ? (fs?.usedBytes ?? capacity - available) : capacity - available;

  const pods = (stats.pods ?? [])
    .map((pod) => ({
      ref: { kind: 'Pod', namespace: pod.podRef.namespace, name: pod.podRef.name },
      use: useOf(signal, pod) ?? 0,
    }))
    .sort((a, b) => b.use - a.use);
  const total = (some: typeof pods): number => some.reduce((sum, { use }) => sum + use, 0);
  const unaccounted = Math.max(0, used - total(pods) - (images ?? 0));
  const top = pods.slice(0, MAX_PODS).filter(({ use }) => use >= used / 100);
  const parts: [string, number][] = [
    ...top.map(({ ref, use }): [string, number] => [qualifiedName(ref), use]),
    [top.length > 0 ? 'other pods' : 'all pods', total(pods) - total(top)],
    ['images', images ?? 0],
    ['no pod accounts for', unaccounted],
  ];
  const rows = parts
    .filter(([, use]) => use > 0)
    .sort((a, b) => b[1] - a[1])
    .map(([who, use]) => [who, formatAmount(signal, use)]);
  const evidence: Evidence[] = [
    {
      source: `node/${node} /stats/summary`,
      text: 'In use, as of up to a minute ago:',
      table: { head: ['WHO', 'USES'], rows },
    },
  ];
  if (isDisk && unaccounted >= used * BLAME) evidence.push(...hostPathEvidence(view, node));
  return { culprits: top.filter(({ use }) => use >= used * BLAME).map(({ ref }) => ref), unaccounted, evidence };
}

/** What a pod wrote to a hostPath is counted for nobody, and stays when the pod has ended. */
function hostPathEvidence(view: View, node: string): Evidence[] {
  const writers = view.list('Pod', { fields: [`spec.nodeName=${node}`] }).items.flatMap((pod) => {
    const paths = (pod.spec.volumes ?? [])
      .flatMap(({ hostPath }) => hostPath?.path ?? [])
      .filter((path) => !/^\/(proc|sys|dev|run|var\/run|etc|lib\/modules)(\/|$)/.test(path));
    const isAgent = pod.metadata.ownerReferences?.some(({ kind }) => kind === 'DaemonSet' || kind === 'Node') ?? false;
    return paths.length > 0 ? [{ isAgent, row: [qualifiedName(refTo(pod)), listed(paths, 2)] }] : [];
  });
  const rows = writers.sort((a, b) => Number(a.isAgent) - Number(b.isAgent)).map(({ row }) => row);
  const text = 'What no pod accounts for can be the system, its logs, or files that a pod wrote to a hostPath';
  return [
    {
      source: `pods on ${node}`,
      text: rows.length > 0 ? `${text}:` : `${text}.`,
      ...(rows.length > 0 && { table: { head: ['POD', 'HOSTPATH'], rows } }),
    },
  ];
}
