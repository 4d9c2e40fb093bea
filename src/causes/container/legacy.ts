import type { Cause } from '../cause';
import { containerCauses } from './index';

export const containerLegacy: Cause[] = [...containerCauses];
