import { CORE_SCHEMA, Type, YAMLException, loadAll } from 'js-yaml';
import type { Schema } from 'js-yaml';

let schema: Schema | undefined;

/** The kubelet reads YAML 1.1, in which `yes`, `no`, `on` and `off` are booleans and `<<` merges. */
const kubeletSchema = (): Schema =>
  (schema ??= CORE_SCHEMA.extend({
    implicit: [
      new Type('!yes-or-no', {
        kind: 'scalar',
        resolve: (text: string | null) => /^([yYnN]|[yY]es|YES|[nN]o|NO|[oO]n|ON|[oO]ff|OFF)$/.test(text ?? ''),
        construct: (text: string) => /^(y|on)/i.test(text),
      }),
      new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text: string | null) => text === '<<' }),
    ],
  }));

export type Parsed =
  | { documents: unknown[]; repeated?: string; problem?: undefined }
  | { documents?: undefined; repeated?: undefined; problem: string };

/** YAML or JSON. As in the kubelet, the last of two equal keys wins; `repeated` names the first such key. */
export function parseKubeletYaml(text: string, lenient = false): Parsed {
  try {
    return { documents: loadAll(text, null, { schema: kubeletSchema(), json: lenient }) };
  } catch (error) {
    if (!(error instanceof YAMLException)) return { problem: 'it is nested too deeply' };
    const { line, column, position } = (error.mark as YAMLException['mark'] | undefined) ?? {};
    if (lenient || error.reason !== 'duplicated mapping key') {
      return { problem: `line ${(line ?? 0) + 1}, column ${(column ?? 0) + 1}: ${error.reason}` };
    }
    const parsed = parseKubeletYaml(text, true);
    const repeated = /[\w./-]+/.exec(text.slice(position, (position ?? 0) + 200))?.[0];
    return parsed.documents ? { documents: parsed.documents, repeated } : parsed;
  }
}
