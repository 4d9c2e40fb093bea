import { readConfig } from './config-file';
import { parseFlagValue } from './flag-values';
import { defaultOf, definitionOf, DEFINITIONS, hasField, isMapType, zeroOf } from './table';
import { isSame, isZero, type Values } from './values';

/** The settings in effect, from a /configz reply. A field that the table lacks is kept under its own name. */
export function readConfigz(config: Record<string, unknown>, source: string, minor: number): Values {
  const { fields, unknown, invalid } = readConfig(config, source);
  const values: Values = new Map();
  const put = (key: string, value: unknown): void => {
    const definition = definitionOf(key);
    const isDefault = definition && isSame(key, value, defaultOf(definition, minor));
    values.set(key, isDefault ? { value, origin: 'default' } : { value, origin: 'set', source });
  };
  for (const definition of DEFINITIONS) {
    if (!hasField(definition, minor) || definition.secret) continue;
    // The reply leaves out what is empty. An absent number is taken for zero only where that is its default too.
    const { key, type } = definition;
    const byDefault = defaultOf(definition, minor);
    if (isZero(byDefault)) put(key, byDefault);
    else if (isMapType(type) || type === 'list') put(key, zeroOf(type));
  }
  for (const [key, value] of fields) if (value !== null) put(key, value);
  for (const { key, value } of invalid) {
    // Before 1.9, maps were reported as their flags' text.
    const type = definitionOf(key)?.type ?? 'opaque';
    put(key, (typeof value === 'string' ? parseFlagValue(type, value).value : undefined) ?? value);
  }
  for (const { path, value } of unknown) put(path.join('.'), value);
  return values;
}
