import { isRecord } from '../kube';
import type { ConfigFile } from './config-file';
import { defaultOf, definitionOf, definitions, flagDefaultOf, hasField, hasFlag, type Definition } from './table';
import { isZero, numberIn, type Value, type Values } from './values';

export interface Layers {
  /** `none`: the kubelet has no `--config`. `unread`: it has one, or may have. */
  file: ConfigFile | 'none' | 'unread';
  /** Undefined where the kubelet has no `--config-dir`. */
  dropIns?: ConfigFile[];
  flags: Values;
}

const byDefault = (value: unknown): Value => ({ value, origin: 'default' });

function asksForDefault({ type, keepsZero }: Definition, value: unknown): boolean {
  if (value === null) return true;
  return typeof value !== 'object' && type !== 'bool' && !keepsZero && isZero(value);
}

/** The kubelet's SetDefaults. */
function fillDefaults(values: Values, minor: number): void {
  for (const [key, { value }] of values) {
    const definition = definitionOf(key);
    if (definition && asksForDefault(definition, value)) values.delete(key);
  }
  if (numberIn(values, 'podPidsLimit') < -1) values.delete('podPidsLimit');
  const follow = (key: string, value: unknown): void => {
    if (!values.has(key)) values.set(key, byDefault(value));
  };
  const updates = values.get('nodeStatusUpdateFrequency');
  if (updates && minor >= 13) follow('nodeStatusReportFrequency', updates.value);
  if (numberIn(values, 'maxParallelImagePulls') >= 2) follow('serializeImagePulls', false);
  follow('evictionHard', {});
  for (const definition of definitions()) {
    if (hasField(definition, minor) && !definition.secret) follow(definition.key, defaultOf(definition, minor));
  }
}

/** The default hard thresholds come in here and nowhere else, which is why a drop-in cannot ask for them. */
function loadFile({ fields, source }: ConfigFile, minor: number): Values {
  const values: Values = new Map([...fields].map(([key, value]) => [key, { value, origin: 'file', source }]));
  const hard = definitionOf('evictionHard');
  const defaults = hard && defaultOf(hard, minor);
  const own = fields.get('evictionHard');
  if (!isRecord(own)) values.set('evictionHard', byDefault(defaults));
  else if (fields.get('mergeDefaultEvictionSettings') === true && isRecord(defaults)) {
    values.set('evictionHard', { value: { ...defaults, ...own }, origin: 'file', source });
  }
  fillDefaults(values, minor);
  return values;
}

const flagDefaults = (minor: number): Values =>
  new Map(
    definitions()
      .filter((one) => one.field && !one.secret && (hasField(one, minor) || hasFlag(one, minor)))
      .map((one) => [one.key, byDefault(flagDefaultOf(one, minor))]),
  );

/** Each drop-in is a JSON merge patch: maps merge by key, lists are replaced, and null deletes. */
function applyDropIns(values: Values, dropIns: ConfigFile[], minor: number): void {
  // On its way through JSON an empty list is lost, and from 1.30 the default then takes its place.
  const isDefaulted = minor >= 30;
  if (isDefaulted && isZero(values.get('enforceNodeAllocatable')?.value)) values.delete('enforceNodeAllocatable');
  for (const { fields, source } of dropIns) {
    for (const [key, patch] of fields) {
      const earlier = values.get(key)?.value;
      const entries = isRecord(patch) && Object.entries({ ...(isRecord(earlier) && earlier), ...patch });
      const value = entries ? Object.fromEntries(entries.filter(([, item]) => item !== null)) : patch;
      values.set(key, { value, origin: 'drop-in', source });
    }
  }
  if (isDefaulted) fillDefaults(values, minor);
}

/** What the files alone give. */
export function mergeFiles({ file, dropIns }: Omit<Layers, 'flags'>, minor: number): Values {
  const unread: ConfigFile = { source: '', fields: new Map(), unknown: [], invalid: [] };
  const values = file === 'none' ? flagDefaults(minor) : loadFile(file === 'unread' ? unread : file, minor);
  if (dropIns) applyDropIns(values, dropIns, minor);
  if (file !== 'unread') return values;
  return new Map([...values].map(([key, one]) => [key, { ...one, assumed: one.origin === 'default' }]));
}

/** The kubelet's own precedence: defaults, the file, drop-ins, flags. A flag replaces a whole map, but for the gates. */
export function merge(layers: Layers, minor: number): Values {
  const values = mergeFiles(layers, minor);
  for (const [key, flag] of layers.flags) {
    const earlier = values.get(key)?.value;
    const merges = key === 'featureGates' && isRecord(earlier) && isRecord(flag.value);
    values.set(key, merges ? { ...flag, value: { ...earlier, ...(flag.value as object) } } : flag);
  }
  return values;
}
