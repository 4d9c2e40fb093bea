import { formatRequirement, labelOf } from '../../kube';
import { claimsOf } from '../claims';
import type { Filter } from '../obstacle';

const currentName = (key: string): string => key.replace('failure-domain.beta.', 'topology.');
const OLD_KEYS = ['failure-domain.beta.kubernetes.io/zone', 'failure-domain.beta.kubernetes.io/region'];
const KEYS = [...OLD_KEYS, ...OLD_KEYS.map(currentName)];

/** A node with no zone or region label at all passes, as in a cluster of one zone. */
export const volumeZone: Filter = (pod, { view }) => {
  const demands = claimsOf(view, pod).flatMap(({ name: claim, volume }) =>
    KEYS.flatMap((key) => {
      const values = labelOf(volume?.metadata.labels, key)?.split('__');
      return volume && values && !values.includes('') ? { claim, volume, key, values } : [];
    }),
  );
  if (demands.length === 0) return undefined;
  return ({ node: { metadata } }) => {
    if (KEYS.every((key) => labelOf(metadata.labels, key) === undefined)) return [];
    return demands
      .filter(
        ({ key, values }) =>
          !values.includes(labelOf(metadata.labels, key) ?? labelOf(metadata.labels, currentName(key)) ?? ''),
      )
      .map(({ claim, volume, key, values }) => {
        return { kind: 'volume-zone', claim, volume, needs: formatRequirement({ key, operator: 'In', values }) };
      });
  };
};
