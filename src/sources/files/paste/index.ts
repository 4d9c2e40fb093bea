import type { Passage } from '../documents';
import { cleanLines, indentOf } from './clean';
import { parseDescribe, type DescribeOutput } from './describe/output';
import { eventRows, type EventRow } from './event-rows';
import { Field } from './fields';
import { identityOf } from './identity';
import { podRow, type PodRow } from './pod-rows';
import { segmentsOf, type Segment } from './segments';
import { cutWidth, rejoined, singleSpaced } from './unwrap';

/** What someone copied out of a terminal. Its ages become times only when all the input is known. */
export interface Paste {
  outputs: DescribeOutput[];
  /** The rows of `get events`. */
  events: EventRow[];
  pods: PodRow[];
  /** The output of `get -o json` and `get -o yaml`. */
  documents: Passage[];
  /** The lines that are none of these, such as a kubelet's journal. */
  others: string[];
}

export const isUsablePaste = ({ outputs, events, pods }: Paste): boolean =>
  events.length + pods.length > 0 || outputs.some(identityOf);

const isDocument = ({ type }: Segment): boolean => type === 'json' || type === 'yaml';

/** Output that goes on after a remark or in another fence belongs to the object above it. */
function addOutput(outputs: DescribeOutput[], output: DescribeOutput): void {
  const above = outputs.at(-1);
  const goesOn = !output.fields.child('Name') && above?.command === output.command && above?.events.length === 0;
  const keys = new Set(output.fields.children.map(({ key }) => key));
  if (!goesOn || above.fields.children.some(({ key }) => keys.has(key))) {
    outputs.push(output);
    return;
  }
  for (const field of output.fields.children) above.fields.children.push(field);
  outputs[outputs.length - 1] = { ...output, fields: above.fields, lines: above.lines.concat(output.lines) };
}

function addDescribed(paste: Paste, output: DescribeOutput): void {
  // Rows of `get events` can follow with neither a prompt nor a header.
  for (const row of output.events) if (row.about) paste.events.push(row);
  addOutput(paste.outputs, { ...output, events: output.events.filter(({ about }) => !about) });
}

function addRows(paste: Paste, lines: string[], command: Segment['command']): void {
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
    addOutput(paste.outputs, { fields: new Field(), lines: [], events, hasAllEvents: false, command });
}

export function readPaste(text: string, file: string): Paste {
  const segments = segmentsOf(singleSpaced(cleanLines(text)));
  const width = cutWidth(segments.flatMap((segment) => (isDocument(segment) ? [] : [...segment.lines, ''])));
  const paste: Paste = { outputs: [], events: [], pods: [], documents: [], others: [] };
  for (const segment of segments) {
    const { lines, margin, line, type, command } = segment;
    if (isDocument(segment)) {
      const unindented = lines.map((row) => row.slice(Math.min(margin, indentOf(row))));
      paste.documents.push({ text: unindented.join('\n'), file, line });
    } else if (type === 'other') addRows(paste, rejoined(lines, width), command);
    else addDescribed(paste, parseDescribe({ ...segment, lines: rejoined(lines, width) }));
  }
  return paste;
}
