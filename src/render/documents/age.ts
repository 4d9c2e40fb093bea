import { formatDuration, parseTime } from '../../kube';

/** How long before the report a time was: `14m`. Empty where either is unknown. */
export function ageAt(observedAt: string | undefined, time: string | undefined): string {
  const [now, then] = [parseTime(observedAt), parseTime(time)];
  return now === undefined || then === undefined ? '' : formatDuration(now - then);
}
