import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { build } from 'esbuild';
import ts from 'typescript';

const ENTRY = 'src/index.ts';

/** The library as an ES module. Its code is in the commands' bundle, so the package holds it only once. */
export async function libraryModule(): Promise<string> {
  const { metafile } = await build({ entryPoints: [ENTRY], format: 'esm', metafile: true, write: false });
  const names = Object.values(metafile.outputs).flatMap(({ exports }) => exports);
  return `import bundle from './main.cjs';\n\nexport const { ${names.join(', ')} } = bundle.library;\n`;
}

/** The declarations of the entry and of the files that they name, by path. File by file is far quicker than `tsc`. */
export function declarations(file = ENTRY, found = new Map<string, string>()): Map<string, string> {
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
