import type { Passage } from '../documents';
import { blocksOf, type Block } from './blocks';
import { cleanLines, indentOf } from './clean';
import { eventRows, type EventRow } from './event-rows';
import { Field } from './fields';
import { podRow, type PodRow } from './pod-rows';
import { sheetOf, type Sheet } from './sheet';
import { cutWidth, rejoined, singleSpaced } from './unwrap';

/** What someone copied out of a terminal. Its ages become times only when all the input is known. */
export interface Paste {
  sheets: Sheet[];
  /** The rows of `get events`. */
  events: EventRow[];
  pods: PodRow[];
  /** The output of `get -o json` and `get -o yaml`. */
  documents: Passage[];
  /** The lines that are none of these, such as a kubelet's journal. */
  others: string[];
}

const isDocument = ({ type }: Block): boolean => type === 'json' || type === 'yaml';

/** Output that goes on after a remark or in another fence belongs to the object above it. */
function addSheet(sheets: Sheet[], sheet: Sheet): void {
  const above = sheets.at(-1);
  const goesOn = !sheet.fields.child('Name') && above?.command === sheet.command && above?.events.length === 0;
  const keys = new Set(sheet.fields.children.map(({ key }) => key));
  if (!goesOn || above.fields.children.some(({ key }) => keys.has(key))) {
    sheets.push(sheet);
    return;
  }
  for (const field of sheet.fields.children) above.fields.children.push(field);
  sheets[sheets.length - 1] = { ...sheet, fields: above.fields, lines: above.lines.concat(sheet.lines) };
}

function addRows(paste: Paste, { lines, command }: Block): void {
  const namespace = command?.namespace;
  const rows = eventRows(lines, (line) => podRow(line) !== undefined);
  for (const row of rows) {
    if (row.about) paste.events.push({ ...row, about: { ...row.about, namespace: row.about.namespace ?? namespace } });
  }
  for (const row of lines.flatMap((line) => podRow(line) ?? []))
    paste.pods.push({ ...row, namespace: row.namespace ?? namespace });
  if (rows.length === 0) paste.others.push(lines.join('\n'));
  const events = rows.filter(({ about }) => !about);
  if (events.length > 0)
    addSheet(paste.sheets, { fields: new Field(), lines: [], events, hasAllEvents: false, command });
}

export function readPaste(text: string, file: string): Paste {
  const blocks = blocksOf(singleSpaced(cleanLines(text)));
  const width = cutWidth(blocks.flatMap((block) => (isDocument(block) ? [] : [...block.lines, ''])));
  const paste: Paste = { sheets: [], events: [], pods: [], documents: [], others: [] };
  for (const block of blocks) {
    const { lines, margin, line, type } = block;
    if (isDocument(block))
      paste.documents.push({
        text: lines.map((one) => one.slice(Math.min(margin, indentOf(one)))).join('\n'),
        file,
        line,
      });
    else if (type === 'other') addRows(paste, { ...block, lines: rejoined(lines, width) });
    else {
      const sheet = sheetOf({ ...block, lines: rejoined(lines, width) });
      // Rows of `get events` can follow with neither a prompt nor a header.
      for (const row of sheet.events) if (row.about) paste.events.push(row);
      addSheet(paste.sheets, { ...sheet, events: sheet.events.filter(({ about }) => !about) });
    }
  }
  return paste;
}
