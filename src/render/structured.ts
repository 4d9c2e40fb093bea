import { CONTROL } from '../text/command-line';

const TIMES = new Set(['observedAt', 'since', 'first', 'last']);

const escape = (character: string): string =>
  character === '\n' ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** @param dated false where the input gave ages but no date, so that the report's times are not real ones */
export function toJson(report: object, dated: boolean, indent = 2): string {
  const json = JSON.stringify(
    report,
    dated ? undefined : (key, value: unknown) => (TIMES.has(key) ? undefined : value),
    indent,
  );
  return json.replace(CONTROL, escape);
}

export async function toYaml(report: object, dated: boolean): Promise<string> {
  const { Document, visit } = await import('yaml');
  // kubectl and most programs read YAML 1.1, where an unquoted `yes` or time is no string.
  const document = new Document(JSON.parse(toJson(report, dated, 0)), { version: '1.1' });
  visit(document, {
    Scalar(_, scalar) {
      if (typeof scalar.value === 'string' && scalar.value.search(CONTROL) >= 0) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document
    .toString({ lineWidth: 0, directives: false, doubleQuotedAsJSON: true })
    .trimEnd()
    .replace(CONTROL, escape);
}
