import type { Command, Interfaces } from '@oclif/core';
import { Config, Plugin } from '@oclif/core/config';
import { ExitError } from '@oclif/core/errors';
import manifest from '../../oclif.manifest.json';
import { name, version } from '../../package.json';
import { COMMANDS, type CommandId } from '../commands';
import type { Terminal } from './terminal';

/** The manifest and the commands are compiled in, so that no file is needed beside the bundle. */
class BundledPlugin extends Plugin {
  override load(): Promise<void> {
    const commands = Object.entries(COMMANDS).map(([id, command]) => ({
      ...(manifest.commands as Record<string, object>)[id],
      load: (): Promise<Command.Class> => Promise.resolve(command),
    }));
    Object.assign(this, this.options, { name, version, manifest, commands, hooks: {}, valid: true });
    return Promise.resolve();
  }
}

/** With DEBUG set, oclif's own logger would print the arguments, and `--token` with them. */
const ignore = (): void => undefined;
const silent = { debug: ignore, error: ignore, info: ignore, trace: ignore, warn: ignore };
const logger: Interfaces.Logger = { namespace: name, child: () => logger, ...silent };

/** oclif's Config, with the streams to write to. Given its one plugin, it looks for no others. */
export class PluginConfig extends Config {
  constructor(
    plugin: Plugin,
    readonly terminal: Terminal,
  ) {
    super({ root: plugin.root, plugins: new Map([[name, plugin]]), logger });
  }

  /** With no SHELL oclif looks the user up, which fails under the arbitrary UID of an OpenShift pod. */
  override async load(): Promise<void> {
    const { SHELL } = process.env;
    process.env.SHELL ??= 'unknown';
    await super.load();
    if (SHELL === undefined) delete process.env.SHELL;
  }

  /** oclif would read one from the user's configuration folder. */
  override loadTheme(): Promise<undefined> {
    return Promise.resolve(undefined);
  }
}

export async function loadConfig(terminal: Terminal): Promise<PluginConfig> {
  const plugin = new BundledPlugin({ root: '/', pjson: { name, version, oclif: {} }, isRoot: true });
  await plugin.load();
  const config = new PluginConfig(plugin, terminal);
  await config.load();
  return config;
}

/** Runs one command through oclif's life cycle, and returns its exit code. */
export async function runCommand(id: CommandId, argv: string[], terminal: Terminal): Promise<number> {
  const config = await loadConfig(terminal);
  return config.runCommand<number>(id, argv).catch((error: unknown) => {
    if (error instanceof ExitError) return error.oclif.exit ?? 3;
    throw error;
  });
}
