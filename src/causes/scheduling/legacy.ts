import type { Cause } from '../cause';
import { schedulingCauses } from './index';

export const schedulingLegacy: Cause[] = [...schedulingCauses];
