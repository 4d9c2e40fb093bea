import type { Cause } from '../cause';
import { misplacedCauses } from './misplaced';

export const volumeLegacy: Cause[] = misplacedCauses;
