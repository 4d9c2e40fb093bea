import type { Cause } from '../cause';

export const LEGACY_CAUSES: Cause[] = [];
