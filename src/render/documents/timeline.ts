import { typedName } from '../../model/refs';
import type { Report, TimelineEntry } from '../../model/report';
import { tableBlock, textBlock, type Block, type Cell, type DocumentOptions } from '../blocks';
import { ageAt } from './age';
import { gapBlocks } from './finding';

const NO_EVENTS = 'No events. They expire after an hour (three on OpenShift); why-pending does not need them.';

export function timelineDocument(report: Report<TimelineEntry>, { wide }: DocumentOptions): Block[] {
  const { items, observedAt, gaps } = report;
  const rows = items.map(({ object, type, reason, message, count, first, last }): Cell[] => [
    ageAt(observedAt, first),
    count > 1 ? `${ageAt(observedAt, last) || '?'} ×${count}` : '',
    typedName(object),
    type === 'Warning' ? { text: `! ${reason}`, style: 'yellow' } : reason,
    message,
  ]);
  const head = ['FIRST', 'LAST', 'OBJECT', 'REASON', 'MESSAGE'];
  return [rows.length > 0 ? tableBlock(head, rows) : textBlock(NO_EVENTS), ...gapBlocks(gaps, wide)];
}
