import type { KubeObject } from '../../kube';
import type { CollectionFile } from './collections/collection';
import { withoutLogs } from './collections/logs';
import { looksLikeJson, parseDocuments, type Documents } from './documents';
import { LIMITS } from './limits';
import { objectsIn } from './objects';
import { isUsablePaste, readPaste, type Paste } from './paste';

/** The JSON and YAML in a text, the other output of kubectl in it, a dump's logs, and the lines that are left. */
type Parsed = Documents & { paste?: Paste; logs?: CollectionFile[]; others?: string };

function startsAsDocument(text: string): boolean {
  const first = /^[^\S\n]*[^\s#].*/m.exec(text)?.[0] ?? '';
  return looksLikeJson(text) || /^\s*(---|%YAML|- |["']?[a-z]\w*["']? ?:(\s|$))/.test(first);
}

/** Every paste has one of these, and a large log or program rarely does. */
const PASTED = /\b(Name|Events|Containers):|Normal|Warning|\d\/\d+[\s\ufffd]+[A-Z]|apiVersion|\bkind\b|"format"/;

function parse(text: string, file: string): Parsed {
  const isDocument = startsAsDocument(text) && !/^Name:\s/m.test(text);
  const whole = isDocument ? parseDocuments({ text, file, line: 1 }) : { values: [], errors: [] };
  if ((isDocument && whole.errors.length === 0) || text.length > LIMITS.pasteBytes || !PASTED.test(text)) return whole;
  const paste = readPaste(text, file);
  const parts = paste.documents.map(parseDocuments);
  const [values, errors] = [parts.flatMap((part) => part.values), parts.flatMap((part) => part.errors)];
  // A document with a prompt after it reads well as a paste. One that is damaged does not, and its own error is the clearer.
  const isNoBetter = isDocument && (errors.length > 0 || values.length === 0) && values.length <= whole.values.length;
  const parsed = { values, errors, others: paste.others.join('\n') };
  if (isUsablePaste(paste)) return { ...parsed, paste };
  return isNoBetter ? whole : parsed;
}

/** A text as the formats see it. It is parsed when one of them first asks, and only once. */
export class TextFile {
  /** Without the stray NULs that `raw` may have. */
  readonly text: string;
  private readonly cache: { parsed?: Parsed; objects?: KubeObject[] } = {};

  constructor(
    readonly raw: string,
    readonly label: string,
  ) {
    this.text = raw.replaceAll('\0', '');
  }

  get parsed(): Parsed {
    if (this.cache.parsed) return this.cache.parsed;
    const { rest, logs } = withoutLogs(this.text, this.label);
    return (this.cache.parsed = { ...parse(rest, this.label), logs });
  }

  /** The objects among its documents. */
  get objects(): KubeObject[] {
    return (this.cache.objects ??= objectsIn(this.parsed.values));
  }

  /** A log or a note can start as YAML does, and is not damaged for failing to go on so. */
  get damage(): string[] {
    const isStructured = /\.(json|ya?ml)$/i.test(this.label) || /\b(apiVersion|kind|items)"?:/.test(this.text);
    return isStructured ? this.parsed.errors : [];
  }
}
