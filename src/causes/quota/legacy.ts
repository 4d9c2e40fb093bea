import type { Cause } from '../cause';
import { sysctlPolicy } from '../sysctl/policy';

export const quotaLegacy: Cause[] = [sysctlPolicy];
