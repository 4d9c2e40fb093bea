import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import ts from 'typescript';

/** The declarations of a file and of the files that they name, by path. File by file is far quicker than `tsc`. */
export function declarations(file: string, found = new Map<string, string>()): Map<string, string> {
  const path = file.replace(/^src\/(.*)\.ts$/, 'types/$1.d.ts');
  if (found.has(path)) return found;
  const { outputText, diagnostics = [] } = ts.transpileDeclaration(readFileSync(file, 'utf8'), { fileName: file });
  for (const { messageText } of diagnostics) {
    throw new Error(`${file} holds types of the library: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`);
  }
  const relativeImport = /(?<=from ')\.[^']*/g;
  found.set(path, outputText.replace(relativeImport, '$&.js'));
  for (const [target] of outputText.matchAll(relativeImport))
    declarations(posix.join(file, '..', `${target}.ts`), found);
  return found;
}
