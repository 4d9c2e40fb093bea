import { UsageError } from '../../../errors';
import { groupBy, prune, type KubeletInput } from '../../../kube';
import { isKubeletVariable } from '../../../kube/node-files/secrets';
import { parseEnvironment, parseUnit } from '../../../kube/node-files/systemd';
import { isRelevantJournalLine, readFlagz } from '../../../kubelet/journal';
import { definitionOfFlag } from '../../../kubelet/table';
import { withoutEscapes } from '../escapes';
import { readBareFlags, readCmdline, readCommands } from './commands';
import { readDocuments, type KubeletFile } from './documents';

/** Whether a variable is the kubelet's: by its name, or by the flags in it. */
const holdsFlags = ([name, words]: [string, string[]]): boolean =>
  isKubeletVariable(name) &&
  (/KUBELET|^SYSTEM_RESERVED_/.test(name) || words.some((word) => /^"?--(eviction-|max-pods|pod-infra)/.test(word)));

function readUnit(text: string): KubeletFile[] {
  if (!/^[ \t]*(\[Service\]|ExecStart=|Environment=)/m.test(text)) return [];
  const unit = parseUnit(text);
  return unit.args || Object.entries(unit.environment).some(holdsFlags) ? [{ format: 'unit', ...unit }] : [];
}

function readEnvironment(text: string, file: string): KubeletFile[] {
  if (!/^[ \t]*(export )?[A-Z_]+ ?=/m.test(text)) return [];
  const { environment, unclosed } = parseEnvironment(text);
  if (unclosed?.includes('KUBELET')) throw new UsageError(`${file}: the quote that opens ${unclosed} is never closed.`);
  return Object.entries(environment).some(holdsFlags) ? [{ format: 'environment', environment }] : [];
}

/** `Jun 12 23:42:27 HOST UNIT[PID]: `, with the time in any of journalctl's forms. */
const JOURNAL_PREFIX = /^.{0,40}?\d\d:\d\d:\d\d\S{0,14}(?: [A-Z]{3,4})? ([\w.-]{1,253}) ([\w.@-]{1,64})\[\d+\]: /;
const KUBELET_UNIT = /kube(let|nswrapper)|hyperkube|(openshift|origin)-node|k3s|rke2|^(bash|sh)$/;
/** Every Kubernetes program logs FLAG lines and fatal errors. */
const KUBELET_FLAGS = /--(eviction-|max-pods|image-gc-|serialize-image-pulls|(system|kube)-reserved)|unsafe-sysctls/;
const isKubelets = (line: string): boolean =>
  JOURNAL_PREFIX.test(line) || (line.includes('FLAG: --') ? KUBELET_FLAGS : /kubelet|unknown command/i).test(line);

/** `journalctl -o json` has the line under MESSAGE. */
function plainLine(line: string): string {
  if (!line.startsWith('{') || !line.includes('"MESSAGE"')) return line;
  try {
    const { MESSAGE: message } = JSON.parse(line) as { MESSAGE?: unknown };
    return typeof message === 'string' ? message : line;
  } catch {
    return line;
  }
}

function readJournals(lines: string[]): KubeletFile[] {
  const relevant = lines.filter(isRelevantJournalLine).map(plainLine);
  const own = relevant.filter((line) => KUBELET_UNIT.test(JOURNAL_PREFIX.exec(line)?.[2] ?? 'kubelet'));
  const isQuiet =
    own.length === 0 && lines.some((line) => /^kube(let|nswrapper)$/.test(JOURNAL_PREFIX.exec(line)?.[2] ?? ''));
  if (isQuiet) return [{ format: 'journal', lines: [] }];
  if (!own.some(isKubelets)) return [];
  const byHost = groupBy(own, (line) => JOURNAL_PREFIX.exec(line)?.[1]);
  return [...byHost].map(([host, lines]) => ({
    format: 'journal',
    node: host === 'localhost' ? undefined : host,
    lines,
  }));
}

function readFlagzPage(lines: string[]): KubeletFile[] {
  if (!lines.slice(0, 5).some((line) => /^kubelet flag[sz]$/.test(line.trim()))) return [];
  const flags = [...readFlagz(lines)].filter(([name]) => definitionOfFlag(name));
  return [{ format: 'flagz', lines: flags.map((pair) => pair.join('=')) }];
}

/** A byte that was not UTF-8, in the place of a flag's dashes, is the typographic dash of Windows-1252. */
const withDashes = (text: string): string =>
  text.replace(/(?<=^|[\s"'=\ufffd])\ufffd(?=-?([a-z][a-z\d-]{0,80})(?![\w:-]))/g, (lost, name: string) =>
    definitionOfFlag(name) ? '–' : lost,
  );

/** As a web page leaves it. A U+FFFD that opens a word or a value may be a typographic quote, which is a fault. */
const NON_BREAKING_SPACE = /\u00a0|(?<![ =])\ufffd/g;

function recognise(text: string, file: string): KubeletFile[] {
  if (text.includes('\0')) return readCmdline(text);
  const documents = readDocuments(text, file, false);
  if (documents.length > 0) return documents;
  const lines = text.split('\n');
  const unit = readUnit(text);
  const commands = readCommands(lines).filter(({ format }) => unit.length === 0 || format === 'process');
  const found = [...unit, ...readEnvironment(text, file), ...commands, ...readJournals(lines), ...readFlagzPage(lines)];
  if (found.length === 0) return [...readBareFlags(lines), ...readDocuments(text, file, true)];
  // One paste may hold the config file too.
  const yaml = lines.filter((line) => /^\s*(- |---$|[{}"\]]|[\w./-]+:( |$))/.test(line));
  const start = yaml.findIndex((line) => /^(apiVersion:|kind:|kubeletArguments:|\{)/.test(line));
  return start < 0 ? found : [...found, ...readDocuments(yaml.slice(start).join('\n'), file, true)];
}

/**
 * The kubelet's files and command lines in a text. Undefined where it is in none of the formats.
 * @throws UsageError where it clearly is in one of them, and is broken
 */
export function readKubeletInputs(text: string, file: string): KubeletInput[] | undefined {
  const found = recognise(withDashes(withoutEscapes(text)).replace(NON_BREAKING_SPACE, ' '), file);
  const nameOf = (index: number): string => (index === 0 ? file : `${file}#${index + 1}`);
  return found.length === 0
    ? undefined
    : found.map((input, index) => prune('KubeletInput', { ...input, file, metadata: { name: nameOf(index) } }));
}
