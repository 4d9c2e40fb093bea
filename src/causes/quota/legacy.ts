import type { Cause } from '../cause';
import { sysctlPolicy } from '../sysctl/policy';
import { quotaNotReady, quotaScope } from './coverage';
import { quotaExceeded } from './exceeded';
import { mustSpecify } from './must-specify';

export const quotaLegacy: Cause[] = [sysctlPolicy, mustSpecify, quotaExceeded, quotaNotReady, quotaScope];
