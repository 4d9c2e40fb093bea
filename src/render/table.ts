import CliTable from 'cli-table3';
import { cellText, filledColumns, type Cell, type Style } from './blocks';
import { paint, paragraph, sanitize, widthOf, type Screen } from './screen';

const GAP = 2;
const EDGES = ['top', 'bottom'].flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`]);
const BORDERS = [...EDGES, 'left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'];
const chars = { ...Object.fromEntries(BORDERS.map((border) => [border, ''])), middle: ' ' };
const style = { head: [], border: [], 'padding-left': 0, 'padding-right': GAP - 1, compact: true };
/** cli-table3 takes time quadratic in the rows, so long tables are laid out in batches with the same widths. */
const ROWS_AT_ONCE = 50;
/** A last column that would be wrapped narrower than this, or has a longer word than fits, goes on lines of its own. */
const MIN_ROOM = 24;

const textOf = (cell: Cell | undefined): string => sanitize(cellText(cell));
const styleOf = (cell: Cell | undefined): Style | undefined => (typeof cell === 'object' ? cell.style : undefined);

/** Columns as kubectl prints them. Empty columns are left out, and only the last is ever wrapped. */
export function table(screen: Screen, head: string[], rows: Cell[][], indent = 0): string[] {
  const columns = filledColumns({ head, rows });
  const last = columns.pop();
  if (last === undefined) return [];
  const all: Cell[][] = [head.map((text) => ({ text, style: 'dim' })), ...rows];
  const widths = columns.map((column) => all.reduce((most, row) => Math.max(most, widthOf(textOf(row[column]))), 1));
  const width = (screen.width ?? Infinity) - indent;
  const room = widths.reduce((left, taken) => left - taken - GAP, width);
  const fits = (text: string) =>
    widthOf(text) <= room || (room >= MIN_ROOM && text.split(' ').every((word) => widthOf(word) <= room));
  const isBeside = rows.every((row) => fits(textOf(row[last])));
  const cellsOf = (row: Cell[]): CliTable.HorizontalTableRow[] => {
    const leading = columns.map((column) => paint(screen, styleOf(row[column]), textOf(row[column])));
    // cli-table3's own wrapping would cut a name that is longer than the column.
    const wrapped = (within: number, lead = '') =>
      paragraph({ ...screen, width: within }, textOf(row[last]), { lead, style: styleOf(row[last]) }).join('\n');
    return isBeside || widthOf(textOf(row[last])) <= room
      ? [[...leading, wrapped(room)]]
      : [[...leading, ''], [{ content: wrapped(width, '    '), colSpan: columns.length + 1 }]];
  };
  const batches: string[] = [];
  for (let start = 0; start < all.length; start += ROWS_AT_ONCE) {
    const batch = new CliTable({ chars, style, colWidths: widths.map((taken) => taken + style['padding-right']) });
    batch.push(...all.slice(start, start + ROWS_AT_ONCE).flatMap(cellsOf));
    batches.push(batch.toString());
  }
  return batches.flatMap((batch) => batch.split('\n')).map((line) => (' '.repeat(indent) + line).trimEnd());
}
