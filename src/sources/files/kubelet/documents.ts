import { UsageError } from '../../../errors';
import type { KubeletConfigSource } from '../../../kube';
import { isRecord, text as scalar, textMap } from '../../../kube/objects/shape';
import { describeYamlError, parseYaml } from '../../../kube/yaml';
import { DEFINITIONS } from '../../../kubelet/table';

export type KubeletFile = Omit<KubeletConfigSource, 'file'>;

const MARKS =
  /kind["']?: *["']?(KubeletConfiguration|NodeConfig)\b|kubelet\.config\.k8s\.io\/|"(kubelet|component)config" *:|^kubeletArguments:/m;

/** A /configz reply has about eighty fields, and is the only text with that many and no `kind`. */
const MIN_CONFIGZ_FIELDS = 40;

/** OpenShift 3 turns each item of each list into `--name=item`. */
function nodeConfig({ kubeletArguments, nodeName }: Record<string, unknown>, file: string): KubeletFile {
  if (kubeletArguments != null && !isRecord(kubeletArguments)) {
    throw new UsageError(`${file}: kubeletArguments must map the names of flags to lists of texts.`);
  }
  const args = Object.entries(kubeletArguments ?? {}).flatMap(([name, items]) =>
    [items ?? []].flat().map((item: unknown) => {
      const value = scalar(item);
      if (value === undefined) throw new UsageError(`${file}: kubeletArguments.${name} must be a list of texts.`);
      return `--${name}=${value}`;
    }),
  );

  return { format: 'node-config', node: scalar(nodeName), args };
}

/** An excerpt has no `kind`, and is known by its fields. Names such as `port` and `address` prove nothing. */
function isExcerpt(document: Record<string, unknown>): boolean {
  const names = new Set(DEFINITIONS.map(({ key }) => key.replace(/\..*/, '')));
  const known = Object.keys(document).filter((key) => names.has(key));
  return known.some((key) => /[A-Z]/.test(key)) && known.length * 2 >= Object.keys(document).length;
}

function recognise(document: Record<string, unknown>, file: string, repeated?: string): KubeletFile[] {
  const { kind, apiVersion, kubeletconfig = document.componentconfig, flags } = document;
  if (isRecord(kubeletconfig)) return [{ format: 'configz', config: kubeletconfig }];
  if (kind === 'Flagz')
    return [{ format: 'flagz', lines: Object.entries(textMap(flags) ?? {}).map((pair) => pair.join('=')) }];
  if ('kubeletArguments' in document || (kind === 'NodeConfig' && apiVersion === 'v1'))
    return [nodeConfig(document, file)];
  const isDeclared =
    kind === 'KubeletConfiguration' ||
    (kind !== 'CredentialProviderConfig' && scalar(apiVersion)?.startsWith('kubelet.config.'));
  if (!isDeclared && (kind !== undefined || !isExcerpt(document))) return [];
  const isReported = !isDeclared && Object.keys(document).length >= MIN_CONFIGZ_FIELDS;
  return [{ format: isReported ? 'configz' : 'config', config: document, repeated }];
}

/** A pasted terminal has the command and the next prompt around the file, and a chat a code fence. */
const PROMPT = /^(```.*|\$( .*)?|(\[[^\]\n]{1,100}\]|[\w.-]{1,64}@[\w.-]{1,100}:\S{0,200}|sh-\d\.\d)[$#]( .*)?)$/gm;

/** The kubelet's YAML and JSON formats. `orFail` is for a text that no other reader wants. */
export function readDocuments(text: string, file: string, orFail: boolean): KubeletFile[] {
  const isMarked = MARKS.test(text);
  if (!isMarked && !/^\s{0,8}"?[a-z]+[A-Z]\w*"?:|^\{/m.test(text.slice(0, 4096))) return [];
  const { documents, repeated, error } = parseYaml(text.replace(PROMPT, ''));
  if (documents) return documents.filter(isRecord).flatMap((document) => recognise(document, file, repeated));
  if (!isMarked || !orFail) return [];
  const problem = describeYamlError(error);
  throw new UsageError(`${file} looks like a kubelet's configuration, but is not valid YAML or JSON: ${problem}.`);
}
