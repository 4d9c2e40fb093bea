import { CORE_SCHEMA, Type, YAMLException, dump, loadAll } from 'js-yaml';
import { messageOf } from '../errors';
import { CONTROL } from '../text/command-line';

/** kubectl and the kubelet read YAML 1.1: `yes`, `no`, `on` and `off` are booleans, `<<` merges, and times stay text. */
const SCHEMA = CORE_SCHEMA.extend({
  implicit: [
    new Type('!yes-or-no', {
      kind: 'scalar',
      resolve: (text: string | null) => /^([yYnN]|[yY]es|YES|[nN]o|NO|[oO]n|ON|[oO]ff|OFF)$/.test(text ?? ''),
      construct: (text: string) => /^(y|on)/i.test(text),
    }),
    new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text: string | null) => text === '<<' }),
  ],
});

/** Lines and columns count from 1. The reason may quote the text, which can be a credential. */
export interface YamlError {
  reason: string;
  line: number;
  column: number;
}

export type ParsedYaml =
  | { documents: unknown[]; repeated?: string; error?: undefined }
  | { documents?: undefined; repeated?: undefined; error: YamlError };

/** YAML or JSON. As in Kubernetes, the last of two equal keys wins; `repeated` names the first such key. */
export function parseYaml(text: string, allowRepeats = false): ParsedYaml {
  try {
    return { documents: loadAll(text, null, { schema: SCHEMA, json: allowRepeats }) };
  } catch (error) {
    if (!(error instanceof YAMLException)) return { error: { reason: messageOf(error), line: 1, column: 1 } };
    const { line = 0, column = 0, position = 0 } = (error.mark as YAMLException['mark'] | undefined) ?? {};
    if (allowRepeats || error.reason !== 'duplicated mapping key') {
      const reason = error.reason.startsWith('null byte')
        ? 'it is binary, or UTF-16 with no byte order mark'
        : error.reason;
      return { error: { reason, line: line + 1, column: column + 1 } };
    }
    const parsed = parseYaml(text, true);
    return parsed.documents
      ? { ...parsed, repeated: /[\w./-]+/.exec(text.slice(position, position + 200))?.[0] }
      : parsed;
  }
}

export const describeYamlError = ({ line, column, reason }: YamlError): string =>
  `line ${line}, column ${column}: ${reason}`;

/** JSON, which is YAML too, with every character escaped that a terminal would act on. */
export const escapeControls = (json: string): string =>
  json.replace(CONTROL, (character) =>
    character === '\n' ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** What YAML 1.1 takes for a number or a time, in any of its spellings. */
const NUMBER_OR_TIME = /^([-+]?(0[xob][\da-f_]+|[\d.][\d_.:]*(e[-+]?\d+)?)$|\d{4}-\d\d?-\d\d?($|[t ]))/i;

/** js-yaml would leave these strings bare, as it would one with a character that reorders text. */
const quoted = new Type('!quoted', {
  kind: 'scalar',
  resolve: () => false,
  predicate: (value: unknown) =>
    typeof value === 'string' && (NUMBER_OR_TIME.test(value) || value.search(CONTROL) >= 0),
  represent: (value: unknown) => escapeControls(JSON.stringify(value)),
});

export const formatYaml = (value: unknown): string =>
  dump(value, { schema: SCHEMA.extend({ implicit: [quoted] }), lineWidth: -1, quotingType: '"', noRefs: true });
