// Installed outside the checkout, in each documented way, the plugin does its main job through the real tools.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { beforeAll, expect, test } from 'vitest';
import { quota, workload } from '../builders';
import { ROOT, useLab } from './lab';

const lab = useLab('');
const { name, version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const env = Object.fromEntries(
  Object.entries(process.env).filter(([key]) => !/^npm_(package|lifecycle|command|config_(local_)?prefix)/.test(key)),
);
const sh = (script: string, cwd = lab.dir) =>
  execFileSync('bash', ['-e', '-o', 'pipefail', '-c', script], { cwd, env, encoding: 'utf8', stdio: 'pipe' });

beforeAll(async () => {
  const k = await lab.namespace('shop');
  k.create(quota('team', { pods: '0' }));
  await k.until('quota team', /"used"/);
  k.create(workload('Deployment', 'web'));
  await k.until('events', /exceeded quota/);
  // The files of the checkout as they are now, committed or not, and nothing that is ignored.
  mkdirSync(join(lab.dir, 'source'));
  sh(
    `git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -cT - | tar -xC ${lab.dir}/source`,
    ROOT,
  );
  sh(
    'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm source',
    join(lab.dir, 'source'),
  );
  sh(`npm run -s release -- --url https://example.com/v1 --out ${lab.dir}/release`, join(lab.dir, 'source'));
});

function expectItWorks(folder: string) {
  for (const tool of ['oc', 'kubectl']) {
    const { status, stdout, stderr } = lab.run([tool, 'why-pending', 'deployment/web', '-n', 'shop'], {
      env: { PATH: `${lab.dir}/${folder}:${process.env.PATH}` },
    });
    expect([status, stderr]).toEqual([1, '']);
    expect(stdout).toContain('quota/exceeded');
    expect(stdout).toContain(`  1. ${tool} patch resourcequota team`);
  }
}

test('from the npm tarball', () => {
  sh(`npm install --global --prefix ./packed ./release/${name}-${version}.tgz`);
  // The dependencies are installed for audits and for the library's types. The commands load none of them.
  rmSync(join(lab.dir, 'packed/lib/node_modules', name, 'node_modules'), { recursive: true });
  expect(
    readFileSync(join(lab.dir, 'packed/lib/node_modules', name, 'dist/THIRD-PARTY-LICENSES.txt'), 'utf8'),
  ).toContain('@oclif/core');
  expectItWorks('packed/bin');
});

test('from a clone', () => {
  sh(`git clone -q source clone && cd clone && npm install --global --prefix ${lab.dir}/in-place .`);
  expectItWorks('in-place/bin');
});

test('from a git URL', () => {
  const output = sh(`npm install --global --prefix ${lab.dir}/cloned git+file://${lab.dir}/source 2>&1`);
  expect(output).not.toContain('TAR_ENTRY_ERROR');
  // This fails if a dependency is missing.
  sh(`npm ls --global --all --prefix ${lab.dir}/cloned`);
  expectItWorks('cloned/bin');
});

test('from the archive, as krew links it', () => {
  const archive = `release/${name}-${version}-standalone.tar.gz`;
  sh('sha256sum --check SHA256SUMS', join(lab.dir, 'release'));
  expect(sh(`tar -tvf ${archive}`)).not.toMatch(/^[lh]|node_modules/m);
  sh(`mkdir unpacked linked && tar -xf ${archive} -C unpacked`);
  expectItWorks('unpacked/bin');

  expect(readdirSync(join(lab.dir, 'release/plugins'))).toHaveLength(4);
  const [platform] = load(readFileSync(join(lab.dir, 'release/plugins/why-pending.yaml'), 'utf8')).spec.platforms;
  expect(platform.uri).toBe(`https://example.com/v1/${name}-${version}-standalone.tar.gz`);
  expect(platform.sha256).toBe(
    createHash('sha256')
      .update(readFileSync(join(lab.dir, archive)))
      .digest('hex'),
  );
  sh(`ln -s ${lab.dir}/unpacked/${platform.bin} linked/kubectl-why_pending`);
  const linked = lab.run(['kubectl', 'why-pending', '-A'], { env: { PATH: `${lab.dir}/linked:${process.env.PATH}` } });
  expect(linked.stdout).toContain('quota/exceeded');
});

test('the demo works in a fresh clone', () => {
  expect(sh('git clone -q source fresh && cd fresh && npm run demo')).toContain('image-pull/queued');
});
