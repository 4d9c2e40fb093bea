import { eventText } from '../kube/events';
import { groupBy } from '../kube/group-by';
import type { Event } from '../kube/objects/event';
import { rowFor } from '../messages/legacy';
import type { PodContext } from './context';
import { referencesIn } from './references';
import { isCacheMiss, standingVolumeErrors, volumeIn } from './volume-events';

const KINDS = [
  {
    kind: 'claim',
    when: /PVC _? ?(is being deleted|is not bound|has non-bound phase)|failed to fetch PVC _? ?from API server.{0,300}not found/,
  },
  {
    kind: 'no-driver',
    when: /not found in the list of registered CSI drivers|does not contain driver|no CSIDriver object|no volume plugin matched|has no NodeID annotation/,
  },
  // Some drivers say that the most they allow are "already attached".
  {
    kind: 'limit',
    when: /max(imum)? (allowed )?number of (\w+ )?(disk|volume|device)|AttachmentLimitExceeded|attachment limit/i,
  },
  {
    kind: 'in-use',
    when: /Multi-Attach|VolumeInUse|RESOURCE_IN_USE|already (exclusively )?attached|(already|still) being used|currently attached to|attached (to|on) (a )?(different|another)|is in use by|(Currently in|status is) in-use/i,
  },
  // The first word of `MountVolume.NodeAffinity check failed` counts as a name.
  { kind: 'node-conflict', when: /node affinity check failed|^_ check failed for volume/ },
  { kind: 'slow-ownership', when: /Setting volume ownership for/ },
] as const;

export interface VolumeFault {
  kind: (typeof KINDS)[number]['kind'] | 'config' | 'attach' | 'mount';
  volume?: string;
  text: string;
  event: Event;
}

/** What a driver answers while an earlier call is still at work or has timed out. */
const AFTERMATH =
  /operation with the given|operation (is )?already (pending|in progress|exists)|DeadlineExceeded|deadline exceeded|timed out waiting/i;

/** A CSI driver's own credentials are a Secret too, but not the pod's. */
export const isAboutConfig = ({ message }: Event): boolean =>
  referencesIn(message).length > 0 && !/kubernetes\.io\/csi: |rpc error/.test(message);

/** Cinder quotes a volume's state, which would be taken for a name. */
const unquoteState = (text: string): string => text.replace("'in-use'", 'in-use');

function faultOf(event: Event): VolumeFault {
  const text = eventText(event);
  const isAttach =
    event.reason === 'FailedAttachVolume' || /^Failed to attach|WaitForAttach|Volume not attached/.test(text);
  const kind = isAboutConfig(event)
    ? 'config'
    : (rowFor(KINDS, unquoteState(text))?.kind ?? (isAttach ? 'attach' : 'mount'));
  return { kind, volume: volumeIn(event), text, event };
}

/** For each volume, its newest error that says more than "not yet". */
export function volumeFaultsOf(ctx: PodContext): VolumeFault[] {
  const byVolume = groupBy(standingVolumeErrors(ctx).map(faultOf), ({ volume }) => volume);
  const faults = [...byVolume.values()].flatMap(
    (own) => own.find(({ text, kind }) => !AFTERMATH.test(text) || !/^(attach|mount)$/.test(kind)) ?? own.slice(0, 1),
  );
  const lasting = faults.filter(({ event }) => !isCacheMiss(event));
  return lasting.length > 0 ? lasting : faults.slice(0, 1);
}
