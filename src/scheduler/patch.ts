import { isRecord, type PodSpec } from '../kube';
import type { PodPatch } from '../model/action';

/** The lists that a strategic merge patch merges item by item. It replaces all others whole. */
const MERGE_KEYS = new Map([
  ['containers', 'name'],
  ['initContainers', 'name'],
  ['ports', 'containerPort'],
  ['topologySpreadConstraints', 'topologyKey'],
]);

type Fields = Record<string, unknown>;

/** Items that share a merge key look the same to a patch, so such a list is replaced. */
function listPatch(before: Fields[], after: Fields[], key: string): Fields[] {
  const isUnique = new Set(before.map((item) => item[key])).size === before.length;
  if (!isUnique || before.length !== after.length) return [...after, { $patch: 'replace' }];
  return after.flatMap((item, index): Fields[] => {
    const patch = fieldsPatch(before[index] ?? {}, item);
    return Object.keys(patch).length > 0 ? [{ [key]: item[key], ...patch }] : [];
  });
}

function fieldsPatch(before: Fields, after: Fields): Fields {
  const changed = Object.keys({ ...before, ...after }).filter(
    (field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]),
  );
  return Object.fromEntries(
    changed.flatMap((field): [string, unknown][] => {
      const [old, now, key] = [before[field], after[field], MERGE_KEYS.get(field)];
      if (key && Array.isArray(old) && Array.isArray(now))
        return [[field, listPatch(old as Fields[], now as Fields[], key)]];
      if (!isRecord(old) || !isRecord(now)) return [[field, now ?? null]];
      const patch = fieldsPatch(old, now);
      return Object.keys(patch).length > 0 ? [[field, patch]] : [];
    }),
  );
}

/** The strategic merge patch that turns one spec into the other. */
export const patchBetween = (before: PodSpec, after: PodSpec): NonNullable<PodPatch['spec']> =>
  fieldsPatch(before, after);
