import { volumeFaultsOf, type VolumeFault } from '../../facts/volume-errors';
import {
  claimNameOf,
  isCacheMiss,
  isMountTimeout,
  podVolumeOf,
  unmountedIn,
  volumeNoun,
} from '../../facts/volume-events';
import type { Event } from '../../kube/objects/event';
import { mayBeAt } from '../../kube/stages';
import { rowFor } from '../../messages/legacy';
import { captured } from '../../messages/match';
import {
  editableSpec,
  listed,
  nearNames,
  nodeNoun,
  nodeRefs,
  observed,
  quoteEvent,
  type Detection,
  type Evidence,
  type PodContext,
} from '../authoring';
import type { Cause } from '../cause';
import { legacyAdvise, legacyRuntimeLog, legacyTryAnotherNode } from '../legacy/advice';
import { legacyChangePod } from '../legacy/change-pod';
import { attachedElsewhere } from './in-use';
import { ATTACH_WORDINGS, MOUNT_WORDINGS } from './mount-wordings';

/** One detection for each volume whose standing error is of that kind. */
export const each =
  (kind: VolumeFault['kind'], tell: (ctx: PodContext, fault: VolumeFault) => Detection) =>
  (ctx: PodContext): Detection[] => {
    const detections = volumeFaultsOf(ctx)
      .filter((fault) => fault.kind === kind)
      .map((fault) => {
        const told = tell(ctx, fault);
        return {
          ...told,
          details: { volume: fault.volume, ...told.details },
          evidence: [quoteEvent(fault.event), ...told.evidence],
        };
      });
    return detections.filter(({ summary }, index) => detections.findIndex((one) => one.summary === summary) === index);
  };

function tellNoDriver(ctx: PodContext, { text }: VolumeFault): Detection {
  const { view, pod, cli } = ctx;
  const node = nodeNoun(ctx);
  const driver = captured(/driver name (\S+) not found|(?:does not contain|not supported by) driver (\S+)/, text);
  const registered = pod.spec.nodeName ? view.optional.get('CSINode', node).value : undefined;
  const names = registered?.spec.drivers?.map(({ name }) => name) ?? [];
  const [near] = nearNames(driver ?? '', names, 1);
  const isBack = driver !== undefined && !text.includes('no CSIDriver object') && names.includes(driver);
  const look = {
    description: "Look for the driver's pod on the node",
    command: cli.command('get', 'pods', '-A', '--field-selector', `spec.nodeName=${node}`),
  };
  return {
    summary: `${driver ? `The CSI driver ${driver}` : 'The driver of its volume'} ${isBack ? 'was' : 'is'} not registered on ${node}.`,
    fault: `driver ${driver ?? ''} ${node}`,
    transient: isBack,
    details: { driver },
    culprits: [...(driver ? [{ kind: 'CSIDriver', name: driver }] : []), ...nodeRefs(ctx)],
    evidence: registered
      ? [observed(`csinode/${node}`, `${node} has ${names.length > 0 ? listed(names) : 'no CSI driver'} now.`)]
      : [],
    fixes: [
      ...(near && !isBack ? [legacyAdvise('cluster', `Name the driver ${near} in the volume`)] : []),
      legacyAdvise(
        'cluster',
        `Run the driver's node plugin on ${node}: its DaemonSet must tolerate the node's taints, and use the kubelet's real root folder`,
        look,
      ),
    ],
  };
}

function tellAttach(ctx: PodContext, { text, volume }: VolumeFault): Detection {
  const wording = rowFor(ATTACH_WORDINGS, text);
  const look = { description: 'List the attachments', command: ctx.cli.command('get', 'volumeattachments') };
  return {
    summary: `${nodeNoun(ctx)} cannot attach ${volumeNoun(ctx, volume)}${wording ? `: ${wording.what}` : ''}.`,
    evidence: [],
    fixes: [legacyAdvise('cluster', wording?.fix ?? "Read the logs of the storage driver's controller pod", look)],
  };
}

function tellHostPath(ctx: PodContext, { volume }: VolumeFault, path: string, expected: string): Detection {
  const node = nodeNoun(ctx);
  const own = editableSpec(ctx).volumes?.find(({ name }) => name === volume);
  const type = `${own?.hostPath?.type ?? ''}OrCreate`;
  const create =
    own && /^(Directory|File)OrCreate$/.test(type)
      ? [
          legacyChangePod(ctx, `Let the kubelet create it, empty, with type ${type}`, {
            spec: { volumes: [{ name: own.name, hostPath: { type } }] },
          }),
        ]
      : [];
  return {
    summary: `Its hostPath ${path} is not a ${expected} on ${node}.`,
    evidence: [],
    fixes: [
      ...create,
      legacyAdvise('namespace', 'Correct the path, or keep the pod to nodes that have it'),
      legacyAdvise('node', `Create ${path} on ${node}`),
    ],
  };
}

function tellMount(ctx: PodContext, fault: VolumeFault): Detection {
  const { text, volume, event } = fault;
  const node = nodeNoun(ctx);
  const [, path, expected = ''] = /hostPath type check failed: (\S+) is not a ([\w ]+)/.exec(text) ?? [];
  if (path) return tellHostPath(ctx, fault, path, expected);
  if (isCacheMiss(event)) {
    return {
      summary: `The kubelet on ${node} has not yet fetched the content of ${volumeNoun(ctx, volume)}.`,
      transient: true,
      evidence: [],
      fixes: [
        ...legacyTryAnotherNode(ctx),
        legacyAdvise(
          'node',
          "Check the kubelet's connection to the API server, and restart it if this lasts",
          ...legacyRuntimeLog(ctx),
        ),
      ],
    };
  }
  const wording = rowFor(MOUNT_WORDINGS, text);
  const type = captured(/(?:mount|arguments:) -t (?!none)([\w.]+)/, text);
  return {
    summary: `${node} cannot mount ${volumeNoun(ctx, volume)}${type ? ` (${type})` : ''}${wording ? `: ${wording.what}` : ''}.`,
    evidence: [],
    fixes: [
      wording
        ? legacyAdvise(wording.access, wording.fix)
        : legacyAdvise('node', "Read the logs of the kubelet and of the volume's driver", ...legacyRuntimeLog(ctx)),
    ],
  };
}

function tellOwnership(ctx: PodContext, noun: string, evidence: Evidence[]): Detection {
  const { fsGroup, fsGroupChangePolicy } = ctx.pod.spec.securityContext ?? {};
  const policy = { spec: { securityContext: { fsGroupChangePolicy: 'OnRootMismatch' } } };
  const wait = legacyAdvise('namespace', 'Let it finish: a new pod would start the change again from the beginning');
  const skip = legacyChangePod(
    ctx,
    'Skip the change where it has been made before, with fsGroupChangePolicy: OnRootMismatch',
    policy,
  );
  return {
    summary: `The kubelet is giving every file in ${noun} to the pod's fsGroup${fsGroup === undefined ? '' : ` ${fsGroup}`}, which is slow.`,
    evidence,
    fixes: fsGroupChangePolicy === 'OnRootMismatch' ? [wait] : [skip, wait],
  };
}

/** The generic timeout, where no error stands behind it. */
function bareTimeout(ctx: PodContext): Event | undefined {
  const timeout = ctx.exists && mayBeAt(ctx, 'volumes') ? ctx.events.findLast(isMountTimeout) : undefined;
  return timeout && volumeFaultsOf(ctx).length === 0 && attachedElsewhere(ctx).length === 0 ? timeout : undefined;
}

/** Before 1.33 no event tells of the change. A claim's volume that is attached and silently not mounted points to it. */
function suspectedOwnership(ctx: PodContext): Detection[] {
  const { fsGroup, fsGroupChangePolicy } = ctx.pod.spec.securityContext ?? {};
  const timeout = fsGroup === undefined || fsGroupChangePolicy === 'OnRootMismatch' ? undefined : bareTimeout(ctx);
  const volume =
    timeout &&
    unmountedIn(timeout)
      .map((name) => podVolumeOf(ctx, name))
      .find((one) => one && claimNameOf(ctx, one));
  if (!volume || !ctx.events.some(({ reason }) => reason === 'SuccessfulAttachVolume')) return [];
  const evidence = [
    quoteEvent(timeout),
    observed('spec', 'The volume is attached, no error is reported, and the pod has an fsGroup.'),
  ];
  return [{ ...tellOwnership(ctx, volumeNoun(ctx, volume.name), evidence), confidence: 'likely', rank: 1 }];
}

function silentMount(ctx: PodContext): Detection[] {
  const timeout = bareTimeout(ctx);
  if (!timeout || suspectedOwnership(ctx).length > 0) return [];
  const names = unmountedIn(timeout);
  const summary = `${nodeNoun(ctx)} has not mounted ${names.length > 0 ? `the volume ${listed(names)}` : 'its volumes'}, and no event says why.`;
  const fixes = [
    legacyAdvise('cluster', 'Check that the volume is attached, and read the logs of its driver', {
      description: 'List the attachments',
      command: ctx.cli.command('get', 'volumeattachments'),
    }),
    legacyAdvise(
      'node',
      'Look for a mount that hangs, or for a change of ownership to an fsGroup',
      ...legacyRuntimeLog(ctx),
    ),
  ];
  return [{ summary, rank: 4, details: { volume: names[0] }, evidence: [quoteEvent(timeout)], fixes }];
}

const volume = "The volume as the event names it: its PersistentVolume, or else the pod's name for it.";

export const mountCauses: Cause[] = [
  {
    code: 'volume/no-driver',
    title: "The volume's CSI driver is not registered on the node.",
    explain:
      "A driver's node plugin registers with the kubelet through a socket under the kubelet's root folder. It is " +
      "not installed, its DaemonSet does not tolerate this node's taints, its pod is down, or it assumes " +
      '/var/lib/kubelet on a distribution that uses another folder. A new node shows this for a short while.',
    details: { volume, driver: "The driver's name." },
    stage: 'volumes',
    detect: each('no-driver', tellNoDriver),
  },
  {
    code: 'volume/attach',
    title: 'The volume cannot be attached to the node.',
    explain:
      "A disk is attached to the node's machine by the driver's controller before the kubelet mounts it. The disk " +
      "was deleted or is in another zone, the driver's cloud identity lacks a right, " +
      'or its controller is not running. A machine with no free slot is volume/limit.',
    details: { volume },
    stage: 'volumes',
    detect: each('attach', tellAttach),
  },
  {
    code: 'volume/mount',
    title: 'The node cannot mount the volume.',
    explain:
      "The mount is made by the node, with the node's programs, DNS and address. The kubelet also says `Unable to " +
      'attach or mount volumes: timed out` every two minutes whatever the reason, so that message is shown only ' +
      'where no other error stands behind it.',
    details: { volume },
    stage: 'volumes',
    detect: (subject) => [...each('mount', tellMount)(subject), ...silentMount(subject)],
  },
  {
    code: 'volume/slow-ownership',
    title: "The kubelet is changing the owner of the volume's files.",
    explain:
      'For a pod with an fsGroup the kubelet visits every file of the volume at every mount, which takes minutes to ' +
      'hours for millions of files. fsGroupChangePolicy: OnRootMismatch skips that once the top folder is right. ' +
      'Kubernetes 1.33 reports it in an event; on older releases it is inferred, and only likely.',
    details: { volume },
    stage: 'volumes',
    detect: (subject) => [
      ...each('slow-ownership', (_, fault) => tellOwnership(subject, volumeNoun(subject, fault.volume), []))(subject),
      ...suspectedOwnership(subject),
    ],
  },
];
