import { isRecord, type KubeletConfigSource } from '../../kube';
import { nearNames } from '../../text/prose';
import type { ConfigFile } from '../config-file';
import { baseName } from '../config-layers';
import type { Kubelet } from '../kubelet';
import { definitionOf, definitionOfFlag, definitions, NEWEST } from '../table';
import { formatValue, isSame, isZero, textIn } from '../values';
import { SIGNALS } from './eviction';
import type { Fault } from './fault';

const API_VERSION = 'kubelet.config.k8s.io/v1beta1';
const RESERVABLE = ['cpu', 'memory', 'ephemeral-storage', 'pid'];

/** The last of these maps that the file has: the one that an unindented entry most likely fell out of. */
const mapAmong = ({ fields }: ConfigFile, keys: string[]): string =>
  [...fields.keys()].findLast((key) => keys.includes(key)) ?? keys[0] ?? '';

/** The setting that an unknown key was most likely meant as, and how to say so. */
export function guessField(
  path: string[],
  value: unknown,
  file?: ConfigFile,
): { key: string; advice: string } | undefined {
  const name = path.at(-1) ?? '';
  const maps = SIGNALS.includes(name)
    ? /^\d+[smh]/.test(String(value))
      ? ['evictionSoftGracePeriod']
      : ['evictionHard', 'evictionSoft', 'evictionMinimumReclaim']
    : RESERVABLE.includes(name)
      ? ['systemReserved', 'kubeReserved']
      : [];
  if (maps.length > 0) {
    const key = file ? mapAmong(file, maps) : (maps[0] ?? '');
    return { key, advice: `Indent ${name} under ${key}` };
  }
  const fields = definitions().flatMap(({ field }) => field ?? []);
  const siblings = fields.flatMap((field) => {
    const parts = field.split('.');
    return path.slice(0, -1).every((part, index) => parts[index] === part) ? (parts[path.length - 1] ?? []) : [];
  });
  const [near] = nearNames(name, siblings, 1);
  const moved = fields.find((field) => field === name) ?? fields.find((field) => `.${field}.`.includes(`.${name}.`));
  if (moved) {
    const parent = `.${moved}.`.slice(1, `.${moved}.`.indexOf(`.${name}.`));
    const advice = name.includes('.')
      ? `Write ${name} as nested fields`
      : `Move ${name} ${parent ? `under ${parent}` : 'to the top level'}`;
    return { key: moved, advice };
  }
  const flag = definitionOfFlag(name.replace(/^--/, ''));
  if (flag && !flag.field) return { key: flag.key, advice: `Pass ${flag.key} as a flag, since it has no field` };
  const intended = flag?.field ?? (near && [...path.slice(0, -1), near].join('.'));
  if (intended) return { key: intended, advice: `Write ${flag?.field ?? near ?? ''} in place of ${name}` };
  const isGate = /^[A-Z]/.test(name) && typeof value === 'boolean';
  return isGate ? { key: 'featureGates', advice: `Indent ${name} under featureGates` } : undefined;
}

function unknownField(
  file: ConfigFile,
  { path, value }: ConfigFile['unknown'][number],
  minor: number | undefined,
): Fault[] {
  const key = path.join('.');
  const base = { code: 'unknown-field', source: file.source } as const;
  const since = path.some((name) => name.includes('.')) ? undefined : definitionOf(key)?.since;
  if (since !== undefined) {
    // Tools write out every field of their own version, and an empty one asks for nothing.
    if (isZero(value)) return [];
    const text = `${key} came with kubelet 1.${since}, so 1.${minor ?? ''} ignores it`;
    return [{ ...base, fields: [key], text, advice: `Remove ${key}, or upgrade the kubelet` }];
  }
  const guess = guessField(path, value, file);
  const mayBeNew = !guess && (minor ?? Infinity) > NEWEST;
  return [
    {
      ...base,
      fields: guess ? [guess.key] : [],
      text: `${key} is not a field${path.length > 1 || guess?.advice.startsWith('Indent') ? ' in that place' : ''}, so the kubelet ignores it`,
      advice: guess?.advice ?? `Remove ${key}`,
      likely: mayBeNew,
      severity: mayBeNew && minor !== undefined ? 'warning' : undefined,
    },
  ];
}

function invalidField({ source }: ConfigFile, { key, value, expected }: ConfigFile['invalid'][number]): Fault {
  const inside = isRecord(value) && Object.keys(value).find((name) => definitionOf(name));
  const code = /^eviction(Hard|Soft|MinimumReclaim)/.test(key) ? 'eviction-invalid' : 'invalid-value';
  const shared = { code, source, stops: true } as const;
  if (inside) {
    return {
      ...shared,
      fields: [key, inside],
      text: `${inside} is indented under ${key}`,
      advice: `Move ${inside} to the top level`,
    };
  }
  const text = `${key} is ${JSON.stringify(value).slice(0, 200)}, but takes ${expected}`;
  return { ...shared, fields: [key], text, advice: `Correct ${key}` };
}

function checkHeader({ format, config = {}, file: source, repeated }: KubeletConfigSource, isDropIn: boolean): Fault[] {
  const faults: Fault[] = [];
  const { apiVersion, kind } = config;
  if (format === 'config' && (apiVersion !== API_VERSION || kind !== 'KubeletConfiguration')) {
    // With neither line, it may be only an excerpt of the file.
    const stops = isDropIn || apiVersion !== undefined || kind !== undefined;
    faults.push({
      code: 'invalid-value',
      fields: [],
      source,
      text: `${baseName(source)} lacks the apiVersion and kind without which a kubelet refuses a file`,
      advice: `Start the file with "apiVersion: ${API_VERSION}" and "kind: KubeletConfiguration"`,
      ...(stops ? { stops } : { severity: 'note', likely: true }),
    });
  }
  if (repeated !== undefined) {
    const text = `${repeated} is in the file twice, and only the last counts`;
    faults.push({
      code: 'overridden',
      fields: definitionOf(repeated) ? [repeated] : [],
      source,
      text,
      advice: `Join the two ${repeated} entries`,
    });
  }
  return faults;
}

/** Files that are in order, and that the kubelet never opens. */
function checkUnread({ configs, process, declared, logged, minor, merged }: Kubelet): Fault[] {
  const unread = (source: KubeletConfigSource, why: string, advice: string, more: Partial<Fault> = {}): Fault => ({
    code: 'not-in-effect',
    fields: Object.keys(source.config ?? {}).filter((key) => definitionOf(key)),
    source: source.file,
    text: `the kubelet does not read ${baseName(source.file)}: ${why}`,
    advice,
    ...more,
  });
  const { main, dropIns, skipped } = configs;
  const isKnown = (flag: string): boolean => (process ?? declared)?.whole === true || logged?.all.has(flag) === true;
  const lacks = (flag: string): boolean => isKnown(flag) && merged.has(flag) && !textIn(merged, flag);
  const unsure = { severity: 'warning', likely: true } as const;
  return [
    ...skipped.map((source) => unread(source, 'a drop-in must end in .conf', 'Rename it to end in .conf')),
    ...(main?.format === 'config' && lacks('--config')
      ? [unread(main, 'it has no --config', 'Start it with --config', unsure)]
      : []),
    ...dropIns.flatMap((source) => {
      if (minor !== undefined && minor < 28)
        return unread(source, 'drop-ins came with 1.28', 'Move its settings into the main file');
      return lacks('--config-dir')
        ? unread(source, 'it has no --config-dir', 'Start it with --config-dir', unsure)
        : [];
    }),
  ];
}

function checkOverridden({ fromFiles, merged, platform }: Kubelet): Fault[] {
  return [...fromFiles].flatMap(([key, { value, origin, source = '' }]): Fault[] => {
    const flag = merged.get(key);
    // OpenShift 4 passes these two as flags over its own file.
    const isStock = platform === 'openshift-4' && (key === 'systemReserved' || key === 'logging.verbosity');
    if (origin === 'default' || flag?.origin !== 'flag' || isStock || definitionOf(key)?.type === 'opaque') return [];
    const entries = (one: unknown): object => (isRecord(one) ? one : {});
    const kept = key === 'featureGates' ? { ...entries(flag.value), ...entries(value) } : value;
    if (isSame(key, kept, flag.value) || (typeof value === 'object' && isZero(value))) return [];
    const name = `--${definitionOf(key)?.flag ?? ''}`;
    const text = `${name} sets ${formatValue(key, flag.value)}, which beats ${key}: ${formatValue(key, value)} in ${baseName(source)}`;
    return [
      {
        code: 'overridden',
        fields: [key],
        source: flag.source,
        text,
        advice: `Remove ${name}, or make the file agree with it`,
      },
    ];
  });
}

export function checkFiles(kubelet: Kubelet): Fault[] {
  const { files, configs, minor } = kubelet;
  return [
    ...(configs.main ? checkHeader(configs.main, false) : []),
    ...configs.dropIns.flatMap((source) => checkHeader(source, true)),
    ...files.flatMap((file) => file.unknown.flatMap((field) => unknownField(file, field, minor))),
    ...files.flatMap((file) => file.invalid.map((field) => invalidField(file, field))),
    ...checkUnread(kubelet),
    ...checkOverridden(kubelet),
  ];
}
