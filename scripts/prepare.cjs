// Installs what the build needs if it is missing, and builds. It runs before anything is installed, so it is plain
// JavaScript and uses only Node itself.
const { execSync } = require('node:child_process');
const { existsSync, lstatSync, mkdirSync, rmSync } = require('node:fs');
const { join } = require('node:path');

const { _PACOTE_NO_PREPARE_, npm_config_global, npm_config_global_prefix, npm_package_name } = process.env;
const root = join(__dirname, '..');
const run = (command) => execSync(command, { cwd: root, stdio: ['ignore', 2, 2] });

// For `npm install --global git+…`, npm first links the package to a temporary clone, and would then unpack the
// built package through that link and delete the clone. Making the link also deletes any dependency that is being
// unpacked there. So package.json has one small `bundleDependencies`, for which npm unpacks the package before the rest.
if (_PACOTE_NO_PREPARE_ && npm_config_global === 'true') {
  const modules = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  const installed = join(npm_config_global_prefix, modules, npm_package_name);
  if (lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) {
    rmSync(installed);
    mkdirSync(installed);
  }
}

const { dependencies, devDependencies } = require('../package.json');
if (
  !Object.keys({ ...dependencies, ...devDependencies }).every((name) => existsSync(join(root, 'node_modules', name)))
) {
  run(
    'npm ci --global=false --prefix . --include=dev --ignore-scripts --no-audit --no-fund --dry-run=false --loglevel=error',
  );
}
for (const script of ['registries', 'build']) run(`"${process.execPath}" --import tsx scripts/${script}.ts`);
