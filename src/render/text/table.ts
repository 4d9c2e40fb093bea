import Table from 'cli-table3';
import { paint, paragraph, sanitize, widthOf, type Screen, type Style } from './screen';

export type Cell = string | { text: string; style?: Style };

const BORDERS = [
  'top',
  'top-mid',
  'top-left',
  'top-right',
  'bottom',
  'bottom-mid',
  'bottom-left',
  'bottom-right',
  'left',
  'left-mid',
  'mid',
  'mid-mid',
  'right',
  'right-mid',
];
const GAP = '  ';
const chars = { ...Object.fromEntries(BORDERS.map((border) => [border, ''])), middle: GAP };
/** cli-table3 takes time quadratic in the rows, so long tables are laid out in pieces of fixed widths. */
const ROWS_AT_ONCE = 50;
/** A last column that would be wrapped narrower than this, or has a longer word than fits, goes on lines of its own. */
const LEAST_ROOM = 24;

const textOf = (cell: Cell | undefined): string => sanitize(typeof cell === 'object' ? cell.text : (cell ?? ''));
const styleOf = (cell: Cell | undefined): Style | undefined => (typeof cell === 'object' ? cell.style : undefined);

/** Columns as kubectl prints them. Empty columns are left out, and only the last is ever wrapped. */
export function table(screen: Screen, head: string[], rows: Cell[][], indent = 0): string[] {
  const columns = head.map((_, column) => column).filter((column) => rows.some((row) => textOf(row[column]) !== ''));
  const last = columns.pop();
  if (last === undefined) return [];
  const all: Cell[][] = [head.map((text) => ({ text, style: 'dim' })), ...rows];
  const colWidths = columns.map((column) => all.reduce((most, row) => Math.max(most, widthOf(textOf(row[column]))), 1));
  const margin = ' '.repeat(indent);
  const leads: string[] = [];
  for (let start = 0; columns.length > 0 && start < all.length; start += ROWS_AT_ONCE) {
    const piece = new Table({
      chars,
      colWidths,
      style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0, compact: true },
    });
    for (const row of all.slice(start, start + ROWS_AT_ONCE)) {
      piece.push(columns.map((column) => paint(screen, styleOf(row[column]), textOf(row[column]))));
    }
    leads.push(
      ...piece
        .toString()
        .split('\n')
        .map((line) => margin + line + GAP),
    );
  }
  const room = (screen.width ?? Infinity) - widthOf(leads[0] ?? margin);
  const fits = (text: string): boolean =>
    widthOf(text) <= room || (room >= LEAST_ROOM && text.split(' ').every((word) => widthOf(word) <= room));
  const isBeside = rows.every((row) => fits(textOf(row[last])));
  return all.flatMap((row, index) => {
    const [lead = margin, text, style] = [leads[index], textOf(row[last]), styleOf(row[last])];
    const lines =
      isBeside || widthOf(text) <= room
        ? paragraph(screen, text, { lead, style })
        : [lead, ...paragraph(screen, text, { lead: `${margin}    `, style })];
    return lines.map((line) => line.trimEnd());
  });
}
