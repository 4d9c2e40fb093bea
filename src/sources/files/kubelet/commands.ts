import { isKubeletProgram, splitWords } from '../../../kube/node-files/systemd';
import { definitionOfFlag, DEFINITIONS } from '../../../kubelet/table';
import type { KubeletFile } from './documents';

const FLAG_START = /^["'“‘]?[-\u2010-\u2015\u2212]{1,2}[a-z]/;
/** What `ps`, `pgrep -a` and `systemctl status` print just before a command: its CPU time, or its process id. */
const COLUMN = /^([\d:.-]*\d|[├└│|`─-]+\d+)$/;
const LAUNCHER = /^(sudo|exec|nohup|[$#]|.*\][$#]|.*(hyperkube|kubenswrapper)|CMD|COMMAND)$/;

const nameOf = (word: string): string => /[a-z][\w-]*/.exec(word)?.[0] ?? '';

/** `ps` cuts a line at the terminal's edge. What is left of the last word would read as a fault. */
function withoutCutWord(args: string[]): Pick<KubeletFile, 'args' | 'excerpt'> {
  const last = args.at(-1) ?? '';
  const isPartOfFlag =
    /^--?[\w-]*$/.test(last) &&
    !definitionOfFlag(last.slice(2)) &&
    DEFINITIONS.some(({ flag }) => `--${flag ?? ''}`.startsWith(last));
  return isPartOfFlag || /([+>…]|\.\.\.)$/.test(last) ? { args: args.slice(0, -1), excerpt: true } : { args };
}

function withNode(found: KubeletFile): KubeletFile {
  const args = found.args ?? [];
  const at = args.findLastIndex((word) => /^--hostname-override(=|$)/.test(word));
  const node = at < 0 ? undefined : (args[at]?.split('=')[1] ?? args[at + 1]);
  return node && /^[\w.-]+$/.test(node) ? { ...found, node } : found;
}

/**
 * With nothing around it, a line may be a process's or a shell's. A quote around a whole flag is the fault that is
 * looked for, and is kept; one that opens a value is a shell's.
 */
function wordsOfBareLine(text: string): string[] {
  const words = text.split(/\s+/).filter(Boolean);
  const isShell =
    words.some((word) => /^--[\w-]+=["']|^["'][^-]/.test(word)) && !words.some((word) => /^["']-/.test(word));
  return isShell ? splitWords(text) : words;
}

/** The arguments on a line that runs a kubelet, and whether it is from a listing of processes. */
type Command = { rest: string; isListed: boolean };

function commandOn(line: string): Command | undefined {
  if (!line.includes('kubelet')) return undefined;
  // `cat /proc/PID/cmdline` prints no separators.
  const words = (/^\S{0,200}kubelet--/.test(line) ? line.replaceAll('--', ' --') : line).trim().split(/\s+/);
  const at = words.findIndex(
    (word, index) =>
      isKubeletProgram(word) &&
      !word.includes('=') &&
      (index === 0 || [COLUMN, LAUNCHER].some((pattern) => pattern.test(words[index - 1] ?? ''))),
  );
  const next = words[at + 1] ?? '';
  if (at < 0 || !(next === '' ? at === 0 && words[0]?.includes('/') : next === '\\' || FLAG_START.test(next)))
    return undefined;
  return { rest: words.slice(at + 1).join(' '), isListed: words.slice(0, at).some((word) => COLUMN.test(word)) };
}

function fromLines(first: Command, more: string[]): KubeletFile {
  const parts = [first.rest, ...more];
  const text = parts.map((part) => part.replace(/\\$/, '')).join(' ');
  if (first.isListed) return { format: 'process', ...withoutCutWord(text.split(/\s+/).filter(Boolean)) };
  const isScript = parts.some((part) => part.endsWith('\\'));
  const args = isScript ? splitWords(text) : wordsOfBareLine(text);
  const end = args.findIndex((word) => /^(\d?>|[|&;]+$)/.test(word));
  const own = end < 0 ? args : args.slice(0, end);
  const known = own.filter((word) => !/^\$[{\w@]/.test(word));
  return { format: 'arguments', ...(known.length < own.length ? { args: known, excerpt: true } : withoutCutWord(own)) };
}

/** /proc/PID/cmdline, in which a NUL ends each argument. */
export function readCmdline(text: string): KubeletFile[] {
  const words = text.replace(/\0\n?$/, '').split('\0');
  const at = words.slice(0, 3).findIndex(isKubeletProgram);
  return at < 0 ? [] : [withNode({ format: 'process', args: words.slice(at + 1) })];
}

/** Kubelets among the lines of `ps`, `pgrep -a`, `systemctl status` or a script. */
export function readCommands(lines: string[]): KubeletFile[] {
  const found: KubeletFile[] = [];
  for (let at = 0; at < lines.length; at++) {
    const command = commandOn(lines[at] ?? '');
    if (!command) continue;
    const more: string[] = [];
    // With one argument on each line, a value may have a line of its own.
    const continues = (line: string): boolean =>
      FLAG_START.test(line) ||
      (more.at(-1) ?? command.rest).endsWith('\\') ||
      (command.rest === '' && /^\S+$/.test(line) && /^--[\w-]+$/.test(more.at(-1) ?? ''));
    while (at + 1 < lines.length && continues(lines[at + 1]?.trim() ?? '')) more.push(lines[++at]?.trim() ?? '');
    const parsed = fromLines(command, more);
    if (parsed.args?.some((word) => !['help', 'version'].includes(nameOf(word)))) found.push(withNode(parsed));
  }
  return [...new Map(found.map((command) => [JSON.stringify(command), command])).values()];
}

/** Flags with no program before them, as people quote them. */
export function readBareFlags(lines: string[]): KubeletFile[] {
  const own = lines.map((line) => line.trim()).filter((line) => line !== '' && !line.startsWith('#'));
  if (!own.every((line) => FLAG_START.test(line))) return [];
  const found = fromLines({ rest: '', isListed: false }, own);
  const names = (found.args ?? []).filter((word) => FLAG_START.test(word)).map(nameOf);
  const isKubelets = names.filter(definitionOfFlag).length * 2 >= Math.max(names.length, 1);
  return isKubelets ? [withNode({ ...found, excerpt: true })] : [];
}
