import { Plugin } from '@oclif/core';

/** As `oclif manifest` writes it. The next build compiles it into the bundle. */
export async function oclifManifest(): Promise<string> {
  const plugin = new Plugin({
    root: process.cwd(),
    ignoreManifest: true,
    errorOnManifestCreate: true,
    respectNoCacheDefault: true,
  });
  await plugin.load();
  return JSON.stringify(plugin.manifest, undefined, 2);
}
