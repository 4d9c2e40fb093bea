import { volumeFaultsOf } from '../../facts/volume-errors';
import { claimNameOf } from '../../facts/volume-events';
import { eventText } from '../../kube/events';
import type { Volume } from '../../kube/objects/pod';
import type { Claim } from '../../kube/objects/storage';
import { controllerOf } from '../../kube/owners';
import { conditionOf } from '../../kube/status';
import type { Stage } from '../../model/report';
import type { Lookup } from '../../snapshot/view';
import { quote, quoteError, quoteEvent, type Evidence, type PodContext } from '../authoring';

export interface Use {
  volume: Volume;
  name: string;
  found: Lookup<Claim>;
  /** What a controller makes the claim from, where it is not the user's to create. */
  template?: Claim;
  /** A controller may make it, from a template that could not be read. */
  generated: boolean;
}

export function usesOf(ctx: PodContext): Use[] {
  const { pod, view, owners } = ctx;
  const { namespace } = pod.metadata;
  return (pod.spec.volumes ?? []).flatMap((volume) => {
    const name = claimNameOf(ctx, volume);
    if (name === undefined) return [];
    const isOwn = name === `${volume.name}-${pod.metadata.name}` && controllerOf(pod)?.kind === 'StatefulSet';
    const ofSet = isOwn
      ? owners[0]?.spec.volumeClaimTemplates?.find(({ metadata }) => metadata.name === volume.name)
      : undefined;
    const spec = ofSet?.spec ?? volume.ephemeral?.volumeClaimTemplate?.spec;
    const template: Claim | undefined = spec && {
      kind: 'PersistentVolumeClaim',
      metadata: { ...ofSet?.metadata, name, namespace },
      spec,
      status: {},
    };
    const generated = template !== undefined || volume.ephemeral !== undefined || (isOwn && owners.length === 0);
    return { volume, name, found: view.get('PersistentVolumeClaim', name, namespace), template, generated };
  });
}

/** The scheduler checks claims before all else. A pod that was given its node meets them at the kubelet. */
export const claimStage = ({ pod }: PodContext): Stage => (pod.spec.nodeName ? 'volumes' : 'scheduling');

/** What the scheduler, the kubelet or a StatefulSet last said that matches. */
export function complaintAbout(ctx: PodContext, pattern: RegExp): Evidence | undefined {
  const { pod, events, createError, exists } = ctx;
  if (!exists) return createError && pattern.test(createError.text) ? quoteError(createError) : undefined;
  if (pod.spec.nodeName) {
    const fault = volumeFaultsOf(ctx).find(({ kind, text }) => kind === 'claim' && pattern.test(text));
    return fault && quoteEvent(fault.event);
  }
  const event = events.findLast(({ reason }) => reason === 'FailedScheduling');
  const message = conditionOf(pod, 'PodScheduled')?.message ?? (event && eventText(event)) ?? '';
  return pattern.test(message)
    ? quote('scheduler', message.replace(/\s?(no new claims to deallocate, )?preemption: .*/s, ''))
    : undefined;
}

/** It is in a manifest or a template, and the API server has not seen it. */
export const isPlanned = ({ status, partial }: Claim): boolean => status.phase === undefined && !partial;
