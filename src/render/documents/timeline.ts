import { typedName } from '../../model/refs';
import type { Report, TimelineEntry } from '../../model/report';
import type { Block, Cell, DocumentOptions } from '../blocks';
import { ageAt } from './age';
import { gapBlocks } from './finding';

const NO_EVENTS = 'No events. They expire after an hour (three on OpenShift); why-pending does not need them.';

export function timelineDocument(
  { items, observedAt, gaps }: Report<TimelineEntry>,
  { wide }: DocumentOptions,
): Block[] {
  const rows = items.map(({ object, type, reason, message, count, first, last }): Cell[] => [
    ageAt(observedAt, first),
    count > 1 ? `${ageAt(observedAt, last) || '?'} ×${count}` : '',
    typedName(object),
    type === 'Warning' ? { text: `! ${reason}`, style: 'yellow' } : reason,
    message,
  ]);
  const head = ['FIRST', 'LAST', 'OBJECT', 'REASON', 'MESSAGE'];
  return [
    rows.length > 0 ? { type: 'table', head, rows } : { type: 'paragraph', text: NO_EVENTS },
    ...gapBlocks(gaps, wide),
  ];
}
