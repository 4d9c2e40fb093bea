import type { Cause } from '../cause';
import { sysctlInvalidValue } from './invalid-value';
import { sysctlHostNamespace, sysctlNotNamespaced } from './namespaces';
import { sysctlNotAllowed } from './not-allowed';

export const sysctlLegacy: Cause[] = [sysctlHostNamespace, sysctlNotNamespaced, sysctlNotAllowed, sysctlInvalidValue];
