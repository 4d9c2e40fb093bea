import type { Cause } from '../cause';
import { createCauses } from './index';
import { namespaceMissing } from './namespace-missing';

export const createLegacy: Cause[] = [namespaceMissing, ...createCauses];
