// Who uses what a signal measures, by the kubelet's statistics: its eviction messages can blame an innocent container.
import type { NodeStats } from '../kube';
import { refTo } from '../model/refs';
import type { Ref } from '../model/report';
import type { View } from '../snapshot/view';
import type { Signal } from './signals';

/** A pod is blamed only for at least this share of what is in use. */
const LARGE_SHARE = 0.1;
const MAX_PODS = 3;

export interface Usage {
  largest: { ref: Ref; use: number }[];
  /** Those of the largest that use a large share. */
  culprits: Ref[];
  otherPods: number;
  images: number;
  /** What neither a pod nor an image accounts for. */
  unaccounted: number;
  /** What a pod wrote to a hostPath is counted for nobody, and stays when the pod has ended. */
  mayBeHostPath: boolean;
}

function useOf({ name }: Signal, pod: NonNullable<NodeStats['pods']>[number]): number | undefined {
  if (name === 'memory.available') return pod.memory?.workingSetBytes;
  if (name === 'pid.available') return pod.process_stats?.process_count;
  return pod['ephemeral-storage']?.[name.endsWith('inodesFree') ? 'inodesUsed' : 'usedBytes'];
}

export function usageOf(view: View, node: string, signal: Signal): Usage | undefined {
  const stats = view.get('NodeStats', node).value;
  const { name, capacity, available } = signal;
  if (!stats || capacity === undefined || available === undefined) return undefined;
  const { fs, runtime: { imageFs } = {} } = stats.node;
  const isDisk = signal.condition === 'DiskPressure';
  const holdsImages = isDisk && (name.startsWith('imagefs') || fs?.capacityBytes === imageFs?.capacityBytes);
  const images = holdsImages ? (imageFs?.[name.endsWith('inodesFree') ? 'inodesUsed' : 'usedBytes'] ?? 0) : 0;
  // A filesystem's reserved blocks are neither used nor available.
  const used = (name === 'nodefs.available' ? fs?.usedBytes : undefined) ?? capacity - available;

  const pods = (stats.pods ?? [])
    .map((pod) => ({ ref: refTo({ kind: 'Pod', metadata: pod.podRef }), use: useOf(signal, pod) ?? 0 }))
    .sort((a, b) => b.use - a.use);
  const total = (some: typeof pods): number => some.reduce((sum, { use }) => sum + use, 0);
  const largest = pods.slice(0, MAX_PODS).filter(({ use }) => use >= used / 100);
  const unaccounted = Math.max(0, used - total(pods) - images);
  return {
    largest,
    culprits: largest.filter(({ use }) => use >= used * LARGE_SHARE).map(({ ref }) => ref),
    otherPods: total(pods) - total(largest),
    images,
    unaccounted,
    mayBeHostPath: isDisk && unaccounted >= used * LARGE_SHARE,
  };
}
