import type { Cause } from '../cause';
import { nodeLegacy } from '../node/legacy';
import { sandboxLegacy } from '../sandbox/legacy';
import { schedulingLegacy } from '../scheduling/legacy';
import { sysctlLegacy } from '../sysctl/legacy';
import { volumeLegacy } from '../volume/legacy';

export const LEGACY_CAUSES: Cause[] = [
  ...nodeLegacy,
  ...sysctlLegacy,
  ...schedulingLegacy,
  ...volumeLegacy,
  ...sandboxLegacy,
];
