import type { Cause, Explanation } from './cause';
import { containerCauses } from './container';
import { createCauses } from './create';
import { namespaceMissing } from './create/namespace-missing';
import { pullErrorCauses } from './image-pull/errors';
import { pullHung, pullQueued } from './image-pull/hangs';
import { kubeletExplanations } from './kubelet';
import { notReady } from './node/not-ready';
import { overcommitted } from './node/overcommitted';
import { diskPressure, memoryPressure, pidPressure } from './node/pressure';
import { refusalCauses } from './node/refusals';
import { quotaNotReady, quotaScope } from './quota/coverage';
import { quotaExceeded } from './quota/exceeded';
import { mustSpecify } from './quota/must-specify';
import { bandwidth } from './sandbox/bandwidth';
import { sandboxErrorCauses } from './sandbox/errors';
import { schedulingCauses } from './scheduling';
import { sysctlInvalidValue } from './sysctl/invalid-value';
import { sysctlHostNamespace, sysctlNotNamespaced } from './sysctl/namespaces';
import { sysctlNotAllowed } from './sysctl/not-allowed';
import { sysctlPolicy } from './sysctl/policy';
import { unexplained } from './unexplained';
import { volumeCauses } from './volume';
import { aftermathCauses } from './workload/aftermath';
import { awaitingRetry } from './workload/awaiting-retry';

/** Where findings tie in stage and rank, the one that is listed first is the root cause. */
export const CAUSES: Cause[] = [
  namespaceMissing,
  ...createCauses,
  sysctlPolicy,
  mustSpecify,
  quotaExceeded,
  quotaNotReady,
  quotaScope,
  ...aftermathCauses,
  awaitingRetry,
  diskPressure,
  memoryPressure,
  pidPressure,
  notReady,
  sysctlHostNamespace,
  sysctlNotNamespaced,
  sysctlNotAllowed,
  ...refusalCauses,
  ...schedulingCauses,
  ...volumeCauses,
  sysctlInvalidValue,
  bandwidth,
  ...sandboxErrorCauses,
  pullQueued,
  pullHung,
  ...pullErrorCauses,
  ...containerCauses,
];

const FAMILIES = [
  'image-pull',
  'node',
  'quota',
  'workload',
  'sysctl',
  'create',
  'scheduling',
  'volume',
  'sandbox',
  'container',
  'kubelet',
  'unexplained',
];
const familyOf = ({ code }: Explanation): number => FAMILIES.indexOf(code.replace(/\/.*/, ''));

/** Every finding code, family by family. */
export const EXPLANATIONS: Explanation[] = [...CAUSES, overcommitted, ...kubeletExplanations, unexplained].sort(
  (a, b) => familyOf(a) - familyOf(b),
);
