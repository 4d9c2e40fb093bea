import type { Cause } from '../cause';
import { schedulingLegacy } from '../scheduling/legacy';
import { volumeLegacy } from '../volume/legacy';

export const LEGACY_CAUSES: Cause[] = [...schedulingLegacy, ...volumeLegacy];
