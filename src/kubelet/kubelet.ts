import { minorOf, type KubeletConfigSource, type Node } from '../kube';
import { parseArguments, type KubeletArguments } from './arguments';
import { declaredIn, readLogged, writtenIn, type LoggedFlags, type WrittenArguments } from './command-lines';
import { readConfig, readDropIn, type ConfigFile } from './config-file';
import { configLayersOf, STOCK_UNDER, type ConfigLayers } from './config-layers';
import { readConfigz } from './configz';
import { readFlagz, readJournal, type Journal } from './journal';
import { merge, mergeFiles, type Layers } from './merge';
import { platformOfNode, platformOfSources, versionInArguments, type Platform } from './platform';
import { definitions, flagDefaultOf, hasField, hasFlag, NEWEST } from './table';
import { isSame, textIn, type Value, type Values } from './values';

/** Everything that was read of one kubelet. */
export interface KubeletInputs {
  name?: string;
  node?: Node;
  sources: KubeletConfigSource[];
  /** The version to judge it by, in place of its own. */
  version?: string;
  platform?: Platform;
}

type Line = KubeletArguments & Pick<WrittenArguments, 'whole'>;

export interface Kubelet extends KubeletInputs {
  platform: Platform;
  /** Undefined where the version is not known. */
  minor?: number;
  /** The version whose defaults are taken: `minor`, or else the likeliest. */
  likelyMinor: number;
  configs: ConfigLayers;
  /** The main file, then the drop-ins. */
  files: ConfigFile[];
  /** The arguments in units and other files, and those of the running process. */
  declared?: Line;
  process?: Line;
  logged?: LoggedFlags;
  journal?: Journal;
  /** What the files give before the flags, and what all of them give. */
  fromFiles: Values;
  merged: Values;
  /** What /configz reports. */
  observed?: Values;
  /** It reported its settings as the very version that it is judged by, so it has accepted them. */
  hasAccepted: boolean;
  /** The best that is known. */
  effective: Values;
  /** Whether `effective` accounts for the config file, if there is one. */
  isComplete: boolean;
}

export const kubeletName = ({ name, sources }: Kubelet): string => name ?? sources[0]?.file ?? 'the kubelet';

const lastOf = (
  sources: KubeletConfigSource[],
  format: KubeletConfigSource['format'],
): KubeletConfigSource | undefined => sources.findLast((source) => source.format === format);

function loggedIn(
  sources: KubeletConfigSource[],
  journal: Journal | undefined,
  minor: number | undefined,
): LoggedFlags | undefined {
  const flagz = lastOf(sources, 'flagz');
  const flags = readFlagz(flagz?.lines ?? []);
  if (flagz && flags.size > 0) return readLogged(flags, flagz.file, minor);
  return journal?.flags.size ? readLogged(journal.flags, journal.source, minor) : undefined;
}

/** The flags that the kubelet has: as they were written, except where its own log says otherwise. */
function flagsOf(line: Line | undefined, logged: LoggedFlags | undefined): Values {
  const flags: Values = new Map(line?.values);
  for (const [key, one] of logged?.all ?? []) {
    if (isSame(key, flags.get(key)?.value, one.value) && flags.has(key)) continue;
    if (one.origin === 'flag') flags.set(key, one);
    else flags.delete(key);
  }
  return flags;
}

function readFiles({ main, dropIns }: ConfigLayers, minor: number | undefined): ConfigFile[] {
  return [
    ...(main ? [readConfig(main.config ?? {}, main.file, minor)] : []),
    ...dropIns.map(({ config = {}, file }) => readDropIn(config, file, minor)),
  ];
}

function applyPlatform(merged: Values, platform: Platform, sources: KubeletConfigSource[]): void {
  const isDefault = (key: string): boolean => merged.get(key)?.origin === 'default';
  for (const [key, value] of sources.flatMap(({ format }) => Object.entries(STOCK_UNDER[format] ?? {}))) {
    if (isDefault(key)) merged.set(key, { value, origin: 'default' });
  }
  // OpenShift 4 always passes this one as a flag.
  if (platform === 'openshift-4' && isDefault('systemReserved')) merged.delete('systemReserved');
}

/** A setting whose text could not be read, or holds a variable, is not known. It is not at its default. */
function forgetUnread(
  merged: Values,
  files: ConfigFile[],
  line: Line | undefined,
  logged: LoggedFlags | undefined,
): void {
  const invalid = [
    ...files.flatMap((file) => file.invalid),
    ...(line?.invalid.map(({ definition }) => definition) ?? []),
  ];
  for (const { key } of invalid) if (merged.get(key)?.origin === 'default') merged.delete(key);
  for (const key of line?.unresolved ?? []) if (!logged?.all.has(key)) merged.delete(key);
}

/** Files that were given together count together, even where the command line names none of them. */
function fileLayers(files: ConfigFile[], hasMain: boolean, flags: Values, areKnown: boolean): Omit<Layers, 'flags'> {
  const dropIns = files.slice(hasMain ? 1 : 0);
  const unread = areKnown && !textIn(flags, '--config') ? 'none' : 'unread';
  return {
    file: (hasMain ? files[0] : undefined) ?? unread,
    dropIns: dropIns.length > 0 || textIn(flags, '--config-dir') ? dropIns : undefined,
  };
}

/** Gives each reported value its origin, where the files or the flags bear that out. */
function attribute(observed: Values, merged: Values, logged: LoggedFlags | undefined): Values {
  const hasOnlyFile = logged && textIn(logged.all, '--config') && !textIn(logged.all, '--config-dir');
  const traced = (key: string, seen: Value): Value => {
    const asked = merged.get(key);
    if (asked && !asked.assumed && isSame(key, asked.value, seen.value)) return { ...asked, value: seen.value };
    const flag = logged?.all.get(key);
    const isFromFile = hasOnlyFile && seen.origin === 'set' && flag && !isSame(key, flag.value, seen.value);
    return isFromFile ? { value: seen.value, origin: 'file', source: textIn(logged.all, '--config') } : seen;
  };
  const flagsOnly = [...merged].filter(
    ([key, { origin }]) => key.startsWith('--') || (origin === 'flag' && !observed.has(key)),
  );
  return new Map([...[...observed].map(([key, seen]) => [key, traced(key, seen)] as const), ...flagsOnly]);
}

/** Settings that only a flag can change are at their default when no flag does. */
function addUnsetFlags(values: Values, minor: number): void {
  for (const one of definitions()) {
    const isUnset = !values.has(one.key) && hasFlag(one, minor) && !hasField(one, minor) && one.default !== null;
    if (isUnset) values.set(one.key, { value: flagDefaultOf(one, minor), origin: 'default' });
  }
}

export function assemble(inputs: KubeletInputs): Kubelet {
  const { node, sources } = inputs;
  const journals = sources.filter(({ format }) => format === 'journal');
  const journal =
    journals[0] &&
    readJournal(
      journals.flatMap(({ lines = [] }) => lines),
      journals[0].file,
    );
  const own = node?.status.nodeInfo?.kubeletVersion ?? journal?.version ?? versionInArguments(sources);
  const version = inputs.version ?? own;
  const minor = minorOf(version);
  const platform = inputs.platform ?? platformOfSources(sources) ?? (node ? platformOfNode(node) : 'kubernetes');
  const likelyMinor = minor ?? (platform === 'openshift-3' ? 11 : NEWEST);

  const parse = (written: WrittenArguments | undefined): Line | undefined =>
    written && { ...parseArguments(written.words, minor), whole: written.whole };
  const running = lastOf(sources, 'process');
  const [declared, process] = [parse(declaredIn(sources)), parse(running && writtenIn(running))];
  const line = process ?? declared;
  const logged = loggedIn(sources, journal, minorOf(own));
  const flags = flagsOf(line, logged);
  const areFlagsKnown =
    (line?.whole === true && !line.unresolved.has('--config')) || logged?.all.has('--config') === true;

  const configs = configLayersOf(sources);
  const files = readFiles(configs, minor);
  const layers = fileLayers(files, configs.main !== undefined, flags, areFlagsKnown);
  const merged = merge({ ...layers, flags }, likelyMinor);
  if (areFlagsKnown) addUnsetFlags(merged, likelyMinor);
  forgetUnread(merged, files, line, logged);
  applyPlatform(merged, platform, sources);

  const configz = lastOf(sources, 'configz');
  const observed = configz && readConfigz(configz.config ?? {}, configz.file, minorOf(own) ?? likelyMinor);
  return {
    ...inputs,
    ...{ version, minor, likelyMinor, platform, configs, files, declared, process, logged, journal, merged, observed },
    fromFiles: files.length > 0 ? mergeFiles(layers, likelyMinor) : new Map<string, Value>(),
    hasAccepted: observed !== undefined && own !== undefined && minor === minorOf(own),
    effective: observed ? attribute(observed, merged, logged) : merged,
    isComplete: observed !== undefined || layers.file !== 'unread',
  };
}
