import { typedName } from '../../model/refs';
import type { Report, TimelineEntry } from '../../model/report';
import { gapLines } from './finding';
import { ageAt, paragraph, stack, type Screen } from './screen';
import { table } from './table';

export function timelineRows({ items, observedAt }: Report<TimelineEntry>): { head: string[]; rows: string[][] } {
  const rows = items.map(({ object, type, reason, message, count, first, last }) => [
    ageAt(observedAt, first) ?? '',
    count > 1 ? `${ageAt(observedAt, last) ?? '?'} ×${count}` : '',
    typedName(object),
    `${type === 'Warning' ? '! ' : ''}${reason}`,
    message,
  ]);
  return { head: ['FIRST', 'LAST', 'OBJECT', 'REASON', 'MESSAGE'], rows };
}

export const NO_EVENTS = 'No events. They expire after an hour (three on OpenShift); why-pending does not need them.';

export function timelineLines(screen: Screen, report: Report<TimelineEntry>): string[] {
  const { head, rows } = timelineRows(report);
  const cells = rows.map((row) =>
    row.map((text, column) =>
      head[column] === 'REASON' && text.startsWith('!') ? ({ text, style: 'yellow' } as const) : text,
    ),
  );
  return stack(
    rows.length > 0 ? table(screen, head, cells) : paragraph(screen, NO_EVENTS),
    gapLines(screen, report.gaps),
  );
}
