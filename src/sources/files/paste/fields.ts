import { depthOf, isBlank, tightened } from './clean';
import { timestampOf } from './times';

/** A line of `describe` output, with the lines that are indented under it. */
export class Field {
  readonly children: Field[] = [];
  /** Empty where the line is not `Key: value`. */
  readonly key: string;
  value: string;

  constructor(public text = '') {
    const colon = text.search(/:( |$)/);
    this.key = text.slice(0, Math.max(colon, 0));
    this.value = colon < 0 ? '' : text.slice(colon + 1).trim();
  }

  /** The first child with one of these keys, which are the spellings of several releases. */
  child(...keys: string[]): Field | undefined {
    return this.children.find(({ key }) => keys.includes(key));
  }

  /** A child's value, unless it is empty or stands for nothing. */
  get(...keys: string[]): string | undefined {
    const value = this.child(...keys)?.value;
    return value === undefined || NOTHING.test(value) ? undefined : value;
  }

  number(...keys: string[]): number | undefined {
    const digits = /^-?\d+/.exec(this.get(...keys) ?? '')?.[0];
    return digits === undefined ? undefined : Number(digits);
  }

  flag(...keys: string[]): boolean | undefined {
    const value = this.get(...keys);
    return value === undefined ? undefined : /^(true|yes)$/i.test(value);
  }

  time(key: string, now: number): string | undefined {
    return timestampOf(this.get(key), now);
  }

  /** Its value and every line under it. */
  lines(): string[] {
    const below = (field: Field): string[] => field.children.flatMap((child) => [child.text, ...below(child)]);
    return [this.value, ...below(this)].filter((line) => !NOTHING.test(line));
  }

  /** The named groups of each line of a child that matches. */
  rows(pattern: RegExp, ...keys: string[]): Partial<Record<string, string>>[] | undefined {
    const lines = this.child(...keys)?.lines();
    return lines?.map((line) => pattern.exec(line)?.groups).filter((groups) => groups !== undefined);
  }

  /** The children as a map, as with `Limits:`. */
  toMap(): Record<string, string> {
    return Object.fromEntries(this.children.flatMap(({ key, value }) => (key && value ? [[key, value]] : [])));
  }

  append(more: string): void {
    this.text += more;
    this.value = this.value === '' ? more.trimStart() : this.value + more;
  }
}

const NOTHING = /^(|<(none|unset|nil|unknown)>)$/;
const MAX_DEPTH = 12;
const SECTION = /^[A-Z][\w #()/-]{0,60}:( |$)/;
/** A message can hold any lines at all, so only one of the keys that `describe` prints next ends it. */
const AFTER_MESSAGE =
  /^(Exit Code|Started|Last State|Ready|Restart Count|IPs?|SeccompProfile|Controlled By|Controllers|Created By|(Init )?Containers|Conditions|Volumes|Source|Events):( |$)/;

/** Builds the tree of one object's lines, up to its events. */
export function fieldsOf(lines: readonly string[], margin: number): Field {
  const root = new Field();
  const path: { field: Field; indent: number }[] = [];
  for (const [at, line] of lines.entries()) {
    if (isBlank(line)) continue;
    const [text, indent] = [tightened(line), at === 0 ? 0 : Math.max(0, depthOf(line) - margin)];
    const last = path.at(-1)?.field;
    if (last?.key === 'Message' && !AFTER_MESSAGE.test(text)) {
      last.append(` ${text}`);
    } else if (indent === 0 && last && !SECTION.test(text)) {
      // The rest of a wrapped line, a table at the margin, or a remark: the section that is open goes on.
      if (last.key !== '' && last.value === '' && !isBlank(lines[at - 1]) && /^[\w.:/@-]{12,}$/.test(text))
        last.append(text);
      else path[0]?.field.children.push(new Field(text));
    } else {
      while (path.length >= MAX_DEPTH || (path.at(-1)?.indent ?? -1) >= indent) path.pop();
      const field = new Field(text);
      (path.at(-1)?.field ?? root).children.push(field);
      path.push({ field, indent });
    }
  }
  return root;
}
