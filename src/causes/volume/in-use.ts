import { volumeFaultsOf, type VolumeFault } from '../../facts/volume-errors';
import { claimNameOf, podVolumeOf, volumeNoun } from '../../facts/volume-events';
import { controllerOf } from '../../kube/owners';
import { mayBeAt } from '../../kube/stages';
import { isTerminal, isTerminating } from '../../kube/status';
import { captured } from '../../messages/match';
import type { Fix } from '../../model/report';
import { claimNamesOf } from '../../scheduler/claims';
import { ownersOf } from '../../workloads/owners';
import {
  defineCause,
  inPodNamespace,
  listed,
  nodeNoun,
  observed,
  quoteEvent,
  refTo,
  type Detection,
  type Evidence,
  type Pod,
  type PodContext,
} from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { detectExclusiveClaim } from './shared/unschedulable';
import { usesOf, type Use } from './claims';

/** The pods on other nodes that use the claim, and whether that is all of them. */
function holdersOf({ view, pod }: PodContext, claim: string | undefined): { pods: Pod[]; complete: boolean } {
  if (claim === undefined) return { pods: [], complete: false };
  const { items, complete } = view.list('Pod', { namespace: pod.metadata.namespace });
  const isElsewhere = ({ spec }: Pod): boolean => spec.nodeName !== undefined && spec.nodeName !== pod.spec.nodeName;
  return {
    pods: items.filter((one) => isElsewhere(one) && !isTerminal(one) && claimNamesOf(one).includes(claim)),
    complete,
  };
}

function fixesFor(ctx: PodContext, holder: Pod | undefined, names: string[]): Fix[] {
  const { cli, view, owners, pod } = ctx;
  const top = owners.at(-1);
  const shared = legacyAdvise(
    'namespace',
    'Use a ReadWriteMany volume, or keep the pods that share this one on one node',
  );
  const detach = legacyAdvise(
    'cluster',
    'Find the node that still has it attached, and detach it there once nothing writes to it',
    {
      description: 'List the attachments',
      command: cli.command('get', 'volumeattachments'),
    },
  );
  if (names.length === 0) return [detach];
  if (holder && isTerminating(holder)) {
    const command = cli.on('delete', holder, '--force', '--grace-period=0');
    return [
      {
        ...legacyAdvise('namespace', `Force ${holder.metadata.name} out, if its node is down for certain`, {
          description: 'Delete it',
          command,
        }),
        disruptive: true,
      },
      detach,
    ];
  }
  if (!holder || top?.kind !== 'Deployment' || ownersOf(view.optional, holder).at(-1) !== top) {
    return [
      {
        ...legacyAdvise(
          'namespace',
          `Stop ${listed(names)}; in a Deployment, strategy Recreate does that on each rollout`,
        ),
        disruptive: true,
      },
      shared,
    ];
  }
  const isSibling = controllerOf(holder)?.name === controllerOf(pod)?.name || (top.spec.replicas ?? 1) > 1;
  const patch = JSON.stringify({
    spec: { ...(isSibling && { replicas: 1 }), strategy: { type: 'Recreate', rollingUpdate: null } },
  });
  const summary = `${isSibling ? 'Run one replica, and stop' : 'Stop'} the old pod before the new one starts, with strategy Recreate`;
  return [
    {
      ...legacyAdvise('namespace', summary, {
        description: 'Change the Deployment',
        command: cli.on('patch', top, '-p', patch),
      }),
      disruptive: true,
    },
    shared,
  ];
}

function tell(ctx: PodContext, noun: string, pods: Pod[], names: string[], evidence: Evidence): Detection {
  const [holder] = pods;
  const where = holder?.spec.nodeName ?? 'another node';
  return {
    summary: `${nodeNoun(ctx)} cannot attach ${noun}: it is ${names.length > 0 ? `in use by ${listed(names, 3)} on` : 'still attached to'} ${where}.`,
    details: { holders: names },
    culprits: names.map((name) => refTo(inPodNamespace(ctx, 'Pod', name))),
    evidence: [
      evidence,
      ...pods
        .filter(isTerminating)
        .slice(0, 1)
        .map(({ metadata }) => observed('pod', `${metadata.name} is terminating.`)),
    ],
    fixes: fixesFor(ctx, holder, names),
  };
}

function ofFault(ctx: PodContext, { volume, text, event }: VolumeFault): Detection {
  const own = podVolumeOf(ctx, volume);
  const { pods, complete } = holdersOf(ctx, own && claimNameOf(ctx, own));
  const told =
    captured(/used by pod\(s\) ([\w.-]+(?:, [\w.-]+)*)|attached by pod [\w-]{1,63}\/([\w-]+)/, text)?.split(', ') ?? [];
  const names = complete ? pods.map(({ metadata }) => metadata.name) : told;
  // A hand-over between two pods of one workload shows this error for some seconds.
  const transient =
    complete && pods.every(isTerminating) && text.startsWith('Multi-Attach') && !text.includes('different namespaces');
  return { ...tell(ctx, volumeNoun(ctx, volume), pods, names, quoteEvent(event)), transient };
}

/** The controller says Multi-Attach only once, so a long wait outlives the event. */
function derived(ctx: PodContext, { name, found }: Use): Detection[] {
  const { view } = ctx;
  const { accessModes = [], volumeName } = found.value?.spec ?? {};
  if (!volumeName || accessModes.join() !== 'ReadWriteOnce') return [];
  const { value: volume } = view.optional.get('PersistentVolume', volumeName);
  const driver = volume?.spec.csi?.driver;
  const isAttached =
    !volume || (driver !== undefined && view.optional.get('CSIDriver', driver).value?.spec.attachRequired !== false);
  const pods = isAttached ? holdersOf(ctx, name).pods.filter(({ status }) => status.phase === 'Running') : [];
  if (pods.length === 0) return [];
  const evidence = observed(
    `persistentvolumeclaim/${name}`,
    'The claim is ReadWriteOnce, which means one node at a time.',
  );
  const names = pods.map(({ metadata }) => metadata.name);
  return [{ ...tell(ctx, `the volume of claim ${name}`, pods, names, evidence), confidence: 'likely', rank: 1 }];
}

export function attachedElsewhere(ctx: PodContext): Detection[] {
  const faults = volumeFaultsOf(ctx);
  if (faults.length > 0) return faults.filter(({ kind }) => kind === 'in-use').map((fault) => ofFault(ctx, fault));
  const mayWait = ctx.exists && ctx.overdue && mayBeAt(ctx, 'volumes');
  return mayWait ? usesOf(ctx).flatMap((use) => derived(ctx, use)) : [];
}

export const inUse = defineCause({
  code: 'volume/in-use',
  title: 'Another pod or node holds the volume.',
  explain:
    'A ReadWriteOnce volume is attached to one node at a time, and the scheduler does not check that. A rolling ' +
    'update of a Deployment then waits for ever: the new pod needs the volume, and the old one stays until the new ' +
    'one is ready. After a node dies, its volumes are detached 6 minutes after its pods are deleted. A ' +
    'ReadWriteOncePod claim admits one pod, and keeps a second from being scheduled.',
  details: { holders: 'The pods that use the volume.', claim: 'The ReadWriteOncePod claim.' },
  stage: 'volumes',
  detect(subject) {
    const wall = subject.pod.spec.nodeName ? undefined : detectExclusiveClaim(subject);
    return wall ? { stage: 'scheduling', ...wall } : attachedElsewhere(subject);
  },
});
