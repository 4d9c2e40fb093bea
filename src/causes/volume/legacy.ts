import type { Cause } from '../cause';
import { volumeCauses } from './index';

export const volumeLegacy: Cause[] = [...volumeCauses];
