import * as registry from './registry';
import type { Cause, Explanation } from './cause';

/** The order of `--explain` and of docs/causes.md. */
const FAMILIES = [
  'image-pull',
  'node',
  'quota',
  'workload',
  'sysctl',
  'create',
  'scheduling',
  'volume',
  'sandbox',
  'container',
  'kubelet',
  'unexplained',
];
const familyIndex = ({ code }: Explanation): number => FAMILIES.indexOf(code.replace(/\/.*/, ''));

export const CAUSES: Cause[] = Object.values(registry);

/** Every finding code, family by family. */
export const EXPLANATIONS: Explanation[] = CAUSES.toSorted((a, b) => familyIndex(a) - familyIndex(b));
