import { eventText } from '../../kube/events';
import type { Event } from '../../kube/objects/event';
import { conditionOf } from '../../kube/status';
import { parseMessage, type Message } from '../../scheduler/message';
import { quote, quoteEvent, type Evidence, type PodContext } from '../authoring';

/** The scheduler's last word on a pod. */
export interface ReportedFitError extends Message {
  quote: Evidence;
}

/** Karpenter uses the scheduler's event reason for its own refusals. */
const isKarpenters = (event: Event): boolean => eventText(event).startsWith('Failed to schedule pod, ');

/** The condition comes first: repeated events keep their first message, however the reasons change. */
export function schedulerSaid({ pod, events, exists }: PodContext): ReportedFitError | undefined {
  const condition = conditionOf(pod, 'PodScheduled');
  if (!exists || condition?.reason === 'SchedulingGated') return undefined;
  const event = events.findLast((one) => one.reason === 'FailedScheduling' && !isKarpenters(one));
  const text = condition?.message || (event && eventText(event));
  if (!text) return undefined;
  const message = parseMessage(text);
  return { ...message, quote: quote('scheduler', message.gist) };
}

export interface AutoscalerWord {
  /** A node is on its way for this pod. */
  scalesUp: boolean;
  quote: Evidence;
}

/** What the cluster autoscaler or Karpenter last said about the pod. */
export function autoscalerSaid({ events }: PodContext): AutoscalerWord | undefined {
  const event = events.findLast(
    (one) => /^(TriggeredScaleUp|NotTriggerScaleUp|FailedScaleUp|Nominated)$/.test(one.reason) || isKarpenters(one),
  );
  return event && { scalesUp: /^(TriggeredScaleUp|Nominated)$/.test(event.reason), quote: quoteEvent(event) };
}
