import { fromFiles } from '../../src';

const RECORDING = 'test/recordings/in-queue.json';
const [COLUMNS, CELL, LINE, MARGIN] = [110, 8.4, 19, 18];
const COLOURS: Record<string, string> = { 31: '#ff7b72', 32: '#7ee787', 33: '#e3b341', 36: '#79c0ff', 2: '#8b949e' };

async function output(): Promise<string[]> {
  const client = fromFiles([RECORDING], { tool: 'oc' });
  const result = await client.whyPending({ names: ['deployment/checkout'], namespace: 'shop', stuckAfter: '2m' });
  return [
    '$ oc why-pending deployment/checkout',
    ...result.render({ width: COLUMNS, color: true }).trimEnd().split('\n'),
  ];
}

/** One `text` element for each run of a style on a row, placed by its column. Long lines wrap as in a terminal. */
function draw(lines: string[]): { elements: string[]; rows: number } {
  const elements: string[] = [];
  let row = 0;
  for (const line of lines) {
    let [column, style] = [0, ''];
    for (const [index, part] of line.split(/\p{Cc}\[(\d+)m/u).entries()) {
      if (index % 2 === 1) style = part;
      for (let rest = index % 2 === 1 ? '' : part; rest !== '';) {
        if (column === COLUMNS) [column, row] = [0, row + 1];
        const run = rest.slice(0, COLUMNS - column);
        const look =
          style === '1' ? ' font-weight="bold" fill="#fff"' : COLOURS[style] ? ` fill="${COLOURS[style] ?? ''}"` : '';
        // Renderers drop the spaces at either end of an element.
        const [text, start] = [run.trim(), column + run.length - run.trimStart().length];
        const place = `x="${(MARGIN + start * CELL).toFixed(1)}" y="${MARGIN + (row + 0.75) * LINE}" textLength="${(text.length * CELL).toFixed(1)}"`;
        const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll(' ', '\u00a0');
        if (text) elements.push(`<text ${place}${look}>${escaped}</text>`);
        [column, rest] = [column + run.length, rest.slice(run.length)];
      }
    }
    row++;
  }
  return { elements, rows: row };
}

/** The README's picture: what a terminal shows for a recording from the lab. */
export async function picture(): Promise<string> {
  const { elements, rows } = draw(await output());
  const [width, height] = [Math.ceil(COLUMNS * CELL + 2 * MARGIN), rows * LINE + 2 * MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" fill="#c9d1d9">`,
    `<rect width="${width}" height="${height}" rx="8" fill="#0d1117"/>`,
    ...elements,
    '</svg>\n',
  ].join('\n');
}
