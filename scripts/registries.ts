// Lists the files of the folders in which one file is one entry, so that adding the file is all that it takes.
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';

/** A file of these folders is an entry if it has a default export. */
const FOLDERS = ['src/causes', 'src/workloads/kinds', 'src/sources/files/formats'];

async function write(path: string, lines: string[]): Promise<void> {
  const source = ['// Written by `npm run build`.', ...lines].join('\n');
  const content = await format(source, { ...(await resolveConfig(path)), filepath: path });
  if (existsSync(path) && readFileSync(path, 'utf8') === content) return;
  writeFileSync(path, content);
}

for (const folder of FOLDERS) {
  const entries = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && /^export default /m.test(readFileSync(`${folder}/${file}`, 'utf8')))
    .map((file) => file.replaceAll('\\', '/').slice(0, -'.ts'.length));
  await write(
    `${folder}/registry.ts`,
    entries.sort().map((name) => `export { default as '${name}' } from './${name}';`),
  );
}

// kube/ lies below workloads/, so it gets a copy of where each kind is served. A bare name is looked up kind by kind,
// so the kinds keep their order, and a new one goes last.
const { WORKLOAD_APIS } = await import('../src/kube/workload-apis');
const place = ({ kind }: { kind: string }): number => [...Object.keys(WORKLOAD_APIS), kind].indexOf(kind);
const apis = Object.values(await import('../src/workloads/kinds/registry'))
  .map(({ api }) => api)
  .sort((a, b) => place(a) - place(b));
await write('src/kube/workload-apis.ts', [
  'export const WORKLOAD_APIS = {',
  ...apis.map(({ kind, ...api }) => `${kind}: ${JSON.stringify(api)},`),
  '};',
]);
