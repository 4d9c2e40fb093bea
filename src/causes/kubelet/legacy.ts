import type { Cause } from '../cause';
import { kubeletExplanations } from './explanations';

export const kubeletLegacy: Cause[] = [...kubeletExplanations];
