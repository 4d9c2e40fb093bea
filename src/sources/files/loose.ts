import { UsageError } from '../../errors';
import type { KubeObject } from '../../kube/kinds';
import { isSaved, openSaved } from '../../snapshot/saved';
import type { Source } from '../../snapshot/source';
import { problemOf } from './bytes';
import type { Collection } from './collections/collection';
import { openDumpStream, withoutLogs } from './collections/dump-stream';
import { looksLikeJson, parseDocuments, type Documents } from './documents';
import { readKubeletInputs } from './kubelet';
import { LIMITS } from './limits';
import { itemsOf, keepItem } from './objects';
import { readPaste, type Paste } from './paste';
import { isUsable } from './paste/told';

/** What one file holds, outside any layout. */
export interface Contents {
  objects?: KubeObject[];
  paste?: Paste;
  saved?: Source;
  collection?: Collection;
  /** One sentence for each part that could not be read. */
  damage?: string[];
  /** It has bytes that are not text in an encoding that is read. */
  isUndecodable?: boolean;
}

function startsAsDocument(text: string): boolean {
  const first = /^[^\S\n]*[^\s#].*/m.exec(text)?.[0] ?? '';
  return looksLikeJson(text) || /^\s*(---|%YAML|- |["']?[a-z]\w*["']? ?:(\s|$))/.test(first);
}

/** Every paste has one of these, and a large log or program rarely does. */
const PASTED = /\b(Name|Events|Containers):|Normal|Warning|\d\/\d+\s+[A-Z]|apiVersion|\bkind\b|"format"/;

function readText(text: string, file: string): Documents & { paste?: Paste } {
  const isDocument = startsAsDocument(text) && !/^Name:\s/m.test(text);
  const whole = isDocument ? parseDocuments({ text, file, line: 1 }) : { values: [], errors: [] };
  if ((isDocument && whole.errors.length === 0) || text.length > LIMITS.pasteBytes || !PASTED.test(text)) return whole;
  const paste = readPaste(text, file);
  const parts = paste.documents.map(parseDocuments);
  const [values, errors] = [parts.flatMap((part) => part.values), parts.flatMap((part) => part.errors)];
  // A document with a prompt after it reads well as a paste. One that is damaged does not, and its own error tells more.
  const isNoBetter = isDocument && (errors.length > 0 || values.length === 0) && values.length <= whole.values.length;
  return isNoBetter && !isUsable(paste) ? whole : { values, errors, paste };
}

/** Where the rest of the text was read, a broken kubelet file in it is only a gap. */
function kubeletInputsAmid(text: string, file: string): Contents {
  try {
    return { objects: readKubeletInputs(text, file) };
  } catch (error) {
    return { damage: [problemOf(file, error)] };
  }
}

function readContents(text: string, file: string): Contents[] {
  const { rest, logs } = withoutLogs(text, file);
  const { values, errors, paste } = readText(rest, file);
  const saved = values.find(isSaved);
  if (saved) return [{ saved: openSaved(saved, file) }];
  if (/^\s*\{\s*"format"\s*:\s*"why-pending\//.test(text))
    throw new UsageError(`${errors[0] ?? file} It is a damaged --save file; save it again.`);
  const collection = openDumpStream(values, logs, file, errors.length === 0);
  if (collection) return [{ collection, damage: errors }];

  const items = values.flatMap((value) => itemsOf(value));
  const objects = items.flatMap((item) => keepItem(item, 'default')).filter(({ metadata }) => metadata.name !== '');
  // A log or a note can start as YAML does, and is not damaged for failing to go on so.
  const isMeant = /\.(json|ya?ml)$/i.test(file) || /\b(apiVersion|kind|items)"?:/.test(text);
  const own = { objects, paste: paste && isUsable(paste) ? paste : undefined, damage: isMeant ? errors : [] };
  if (objects.length === 0 && !own.paste) {
    const inputs = readKubeletInputs(text, file);
    return [inputs ? { objects: inputs } : own];
  }
  const hasConfig = items.some(({ kind }) => kind === 'KubeletConfiguration' || kind === 'NodeConfig');
  const others = hasConfig ? text : paste?.others.join('\n');
  return others ? [own, kubeletInputsAmid(others, file)] : [own];
}

/** Of binary files only /proc/PID/cmdline is read. A terminal's log can have a stray NUL too. */
export function readLoose(text: string, file: string): Contents[] {
  const head = text.slice(0, 2 ** 16);
  const nuls = head.split('\0').length - 1;
  const inputs = nuls > 0 && head === text ? readKubeletInputs(text, file) : undefined;
  if (inputs ?? nuls > head.length / 200) return [{ objects: inputs, isUndecodable: true }];
  const isUndecodable = head.includes('\ufffd');
  return readContents(nuls > 0 ? text.replaceAll('\0', '') : text, file).map((contents) => ({
    ...contents,
    isUndecodable,
  }));
}
