import type { Cause } from '../cause';
import { notReady } from './not-ready';
import { overcommitted } from './overcommitted';
import { diskPressure, memoryPressure, pidPressure } from './pressure';
import { refusalCauses } from './refusals';

export const nodeLegacy: Cause[] = [
  diskPressure,
  memoryPressure,
  pidPressure,
  notReady,
  ...refusalCauses,
  overcommitted,
];
