import { objectOf } from './metadata';
import { isRecord, name, number, objectOrEmpty, record, text, type Infer, type Shape } from './shape';

const coreEvent = objectOf('Event', {
  involvedObject: objectOrEmpty({ kind: name, namespace: text, name, uid: text, fieldPath: text }),
  type: text,
  reason: name,
  message: name,
  count: number,
  firstTimestamp: text,
  lastTimestamp: text,
  eventTime: text,
  series: record({ count: number, lastObservedTime: text }),
  source: record({ component: text, host: text }),
  reportingComponent: text,
  reportingInstance: text,
});
export type Event = Infer<typeof coreEvent>;

/** Reads both Event APIs, and keeps the core one's field names. */
export const event: Shape<Event> = (value) => {
  if (!isRecord(value) || !('regarding' in value)) return coreEvent(value);
  return coreEvent({
    ...value,
    involvedObject: value.regarding,
    message: value.note,
    count: value.deprecatedCount,
    firstTimestamp: value.deprecatedFirstTimestamp,
    lastTimestamp: value.deprecatedLastTimestamp,
    source: value.deprecatedSource,
    reportingComponent: value.reportingController,
  });
};
