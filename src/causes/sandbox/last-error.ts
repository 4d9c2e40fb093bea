import type { Event } from '../../kube/objects/event';
import { mayBeAt } from '../../kube/stages';
import type { PodContext } from '../authoring';

/** Why the pod's last sandbox failed, if it is still there and an event says more than "Error syncing pod". */
export function lastSandboxError(ctx: PodContext): Event | undefined {
  if (!mayBeAt(ctx, 'sandbox')) return undefined;
  return ctx.events.findLast(
    ({ reason, message }) => /^(FailedCreatePodSandBox|FailedSync)$/.test(reason) && message.includes(':'),
  );
}
