import type { Cause } from '../cause';
import { pullErrorCauses } from './errors';
import { pullHung, pullQueued } from './hangs';

export const imagepullLegacy: Cause[] = [pullQueued, pullHung, ...pullErrorCauses];
