import type { Cause } from '../cause';
import { bandwidth } from './bandwidth';
import { sandboxErrorCauses } from './errors';

export const sandboxLegacy: Cause[] = [bandwidth, ...sandboxErrorCauses];
