import { formatRequirement, labelOf } from '../../kube';
import { claimsOf } from '../claims';
import type { NodeInfo } from '../cluster';
import type { Filter, Judge } from '../obstacle';

const currentName = (key: string): string => key.replace('failure-domain.beta.', 'topology.');
const OLD_KEYS = ['failure-domain.beta.kubernetes.io/zone', 'failure-domain.beta.kubernetes.io/region'];
const KEYS = [...OLD_KEYS, ...OLD_KEYS.map(currentName)];

/** A node with no zone or region label at all passes, as in a cluster of one zone. */
const hasZone = (info: NodeInfo): boolean => KEYS.some((key) => info.label(key) !== undefined);

export const volumeZone: Filter = (pod, { view }) =>
  claimsOf(view, pod).flatMap(({ name: claim, volume }) =>
    KEYS.flatMap((key): Judge[] => {
      const values = labelOf(volume?.metadata.labels, key)?.split('__');
      if (!volume || !values || values.includes('')) return [];
      const needs = formatRequirement({ key, operator: 'In', values });
      const allows = (info: NodeInfo): boolean =>
        !hasZone(info) || values.includes(info.label(key) ?? info.label(currentName(key)) ?? '');
      return [(info) => (allows(info) ? [] : [{ kind: 'volume-zone', claim, volume, needs }])];
    }),
  );
