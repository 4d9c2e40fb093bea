// Builds what a release publishes: the npm tarball, an archive that needs only Node, and krew manifests for it.
// Usage: npm run release -- --url URL_OF_THE_DOWNLOAD_FOLDER [--out FOLDER]
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { bin, name, version } from '../package.json';
import { COMMANDS } from '../src/commands';
import { formatYaml } from '../src/kube/yaml';

const sha256 = (content: Buffer): string => createHash('sha256').update(content).digest('hex');

/** krew refuses links, so each executable is a file of its own. With fixed times, the same build gives the same bytes. */
async function archive(): Promise<Buffer> {
  const tar = pack();
  const add = (path: string, content: Buffer | string, mode = 0o644): unknown =>
    tar.entry({ name: path, mode, mtime: new Date(0) }, content);
  for (const [executable, launcher] of Object.entries(bin)) add(`bin/${executable}`, readFileSync(launcher), 0o755);
  const files = ['dist', 'deploy', 'schema'].flatMap((folder) =>
    readdirSync(folder)
      // The library is for npm alone.
      .filter((file) => file !== 'index.js' && file !== 'types')
      .sort()
      .map((file) => `${folder}/${file}`),
  );
  for (const path of [...files, 'LICENSE', 'README.md']) add(path, readFileSync(path));
  // The executables have no extension, and would otherwise take their module type from a folder further up.
  add('package.json', `${JSON.stringify({ name, version, type: 'commonjs' })}\n`);
  tar.finalize();
  return gzipSync(await buffer(tar));
}

function krewManifest(
  { id, summary, description }: Record<'id' | 'summary' | 'description', string>,
  uri: string,
  digest: string,
): string {
  const selector = { matchExpressions: [{ key: 'os', operator: 'In', values: ['linux', 'darwin'] }] };
  const platforms = [{ selector, uri, sha256: digest, bin: `bin/kubectl-${id.replace('-', '_')}` }];
  const caveats = 'It needs Node.js 20.12 or later on the PATH.';
  const spec = {
    version: `v${version}`,
    shortDescription: summary.replace(/\.$/, ''),
    description,
    caveats,
    platforms,
  };
  return formatYaml({
    apiVersion: 'krew.googlecontainertools.github.com/v1alpha2',
    kind: 'Plugin',
    metadata: { name: id },
    spec,
  });
}

const { url, out } = parseArgs({
  options: { url: { type: 'string' }, out: { type: 'string', default: 'release' } },
}).values;
if (url === undefined || !URL.canParse(url)) {
  console.error(
    'Say where the archive will be downloaded from: npm run release -- --url https://example.com/releases/v1',
  );
  process.exit(2);
}

mkdirSync(join(out, 'plugins'), { recursive: true });
execFileSync('npm', ['pack', '--silent', '--pack-destination', out], { stdio: ['ignore', 'ignore', 'inherit'] });
const [tarball, standalone] = [`${name}-${version}.tgz`, `${name}-${version}-standalone.tar.gz`];
const content = await archive();
writeFileSync(join(out, standalone), content);
for (const command of Object.values(COMMANDS)) {
  writeFileSync(
    join(out, 'plugins', `${command.id}.yaml`),
    krewManifest(command, `${url.replace(/\/$/, '')}/${standalone}`, sha256(content)),
  );
}
writeFileSync(
  join(out, 'SHA256SUMS'),
  [tarball, standalone].map((file) => `${sha256(readFileSync(join(out, file)))}  ${file}\n`).join(''),
);
console.log(`Wrote ${tarball}, ${standalone}, SHA256SUMS and plugins/ to ${out}`);
