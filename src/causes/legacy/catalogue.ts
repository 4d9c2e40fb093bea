import type { Cause } from '../cause';
import { sandboxLegacy } from '../sandbox/legacy';
import { schedulingLegacy } from '../scheduling/legacy';
import { sysctlLegacy } from '../sysctl/legacy';
import { volumeLegacy } from '../volume/legacy';

export const LEGACY_CAUSES: Cause[] = [...sysctlLegacy, ...schedulingLegacy, ...volumeLegacy, ...sandboxLegacy];
