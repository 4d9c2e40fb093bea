import type { Pod } from '../kube/objects/pod';
import { refTo, typedName } from '../model/refs';
import type { Step } from '../model/report';
import type { View } from '../snapshot/view';
import type { CommandLine } from '../text/command-line';
import { ownersOf } from '../workloads/owners';

export interface Stoppage {
  /** `statefulset/etl`: what is stopped, which may be more than the one pod. */
  target: string;
  stop: Step[];
  /** How to bring it back, where its owner still knows it. */
  undo: Step[];
}

/** Stops somebody's pod so that it does not come straight back. @param hangs it would never finish terminating */
export function stopPod(view: View, cli: CommandLine, pod: Pod, hangs: boolean): Stoppage {
  const owners = ownersOf(view.optional, pod);
  const top = owners.at(-1);
  const job = owners.find(({ kind }) => kind === 'Job');
  const later = (command: string): Step[] => [{ description: `When it can run again: ${command}` }];
  if (job) {
    const suspend = (value: boolean): string =>
      cli.on('patch', job, '-p', JSON.stringify({ spec: { suspend: value } }));
    return {
      target: typedName(refTo(job)),
      stop: [{ description: 'Suspend its Job', command: suspend(true) }],
      undo: later(suspend(false)),
    };
  }
  if (top && top.kind !== 'DaemonSet') {
    const scale = (replicas: number): string => cli.on('scale', top, '--replicas', String(replicas));
    return {
      target: typedName(refTo(top)),
      stop: [{ description: `Stop its ${top.kind}`, command: scale(0) }],
      undo: later(scale(top.spec.replicas ?? 1)),
    };
  }
  const owner = pod.metadata.ownerReferences?.[0];
  const warning = owner
    ? [{ description: `First mend or remove ${owner.kind} ${owner.name}, which creates the pod again` }]
    : [];
  const command = cli.on('delete', pod, ...(hangs ? ['--wait=false'] : []));
  return { target: typedName(refTo(pod)), stop: [...warning, { description: 'Delete the pod', command }], undo: [] };
}
