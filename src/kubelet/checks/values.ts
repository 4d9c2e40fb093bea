import { isRecord, parseQuantity, SECOND } from '../../kube';
import { listed, nearNames } from '../../text/prose';
import { TAINT_EFFECTS } from '../flag-values';
import type { Kubelet } from '../kubelet';
import { definitionOf } from '../table';
import { formatValue, isZero, listIn, mapIn, numberIn, partsOf, textIn, type Values } from '../values';
import { restsOnGuess, sourceOf, type Fault } from './fault';

/** The settings that break a rule, what is wrong with them, and what to do. */
type Violation = [fields: string[], text: string, advice: string];
type Rule = (values: Values, kubelet: Kubelet) => Iterable<Violation>;

function* ranges(values: Values): Iterable<Violation> {
  for (const [key, { value }] of values) {
    const { range, oneOf } = definitionOf(key) ?? {};
    const [least = -Infinity, most = Infinity] = range ?? [];
    if (typeof value === 'number' && (value < least || value > most)) {
      const bounds = most === Infinity ? `at least ${least}` : `between ${least} and ${most}`;
      yield [[key], `${key} is ${value}, and must be ${bounds}`, `Make ${key} ${bounds}`];
    }
    if (typeof value === 'string' && oneOf && !oneOf.includes(value)) {
      const choices = listed(oneOf.filter(Boolean), 9, 'or');
      yield [
        [key],
        `${key} is "${value}", and must be ${choices}`,
        `Set ${key} to ${nearNames(value, oneOf, 1)[0] ?? choices}`,
      ];
    }
  }
}

function* images(values: Values): Iterable<Violation> {
  const pair = ['imageGCLowThresholdPercent', 'imageGCHighThresholdPercent'];
  const [low = NaN, high = NaN] = pair.map((key) => numberIn(values, key));
  if (low >= high) {
    const text = `imageGCLowThresholdPercent (${low}) must be below imageGCHighThresholdPercent (${high})`;
    yield [pair, text, 'Lower imageGCLowThresholdPercent, or raise imageGCHighThresholdPercent'];
  }
  const ages = ['imageMaximumGCAge', 'imageMinimumGCAge'];
  const [most = NaN, least = NaN] = ages.map((key) => numberIn(values, key));
  if (most < 0 || (most > 0 && most <= least)) {
    const [longest = '', shortest = ''] = ages.map((key) => textIn(values, key));
    yield [
      ages,
      `imageMaximumGCAge (${longest}) must be above imageMinimumGCAge (${shortest})`,
      'Raise imageMaximumGCAge',
    ];
  }
  const pulls = numberIn(values, 'maxParallelImagePulls');
  if (pulls > 1 && values.get('serializeImagePulls')?.value === true) {
    const text = `maxParallelImagePulls is ${pulls} while serializeImagePulls is true`;
    yield [['maxParallelImagePulls', 'serializeImagePulls'], text, 'Set serializeImagePulls to false'];
  }
}

function* enforcement(values: Values): Iterable<Violation> {
  const key = 'enforceNodeAllocatable';
  const options = listIn(values, key);
  for (const option of options) {
    const owner = /^(system|kube)-reserved(-compressible)?$/.exec(option)?.[1];
    const cgroup = `${owner ?? ''}ReservedCgroup`;
    if (owner && values.has(cgroup) && !textIn(values, cgroup)) {
      yield [
        [key, cgroup],
        `${key} has ${option}, which needs ${cgroup}`,
        `Set ${cgroup}, or do not enforce ${option}`,
      ];
    } else if (option === 'none' ? options.length > 1 : !owner && option !== 'pods') {
      yield [
        [key],
        `${key} has "${option}", but takes pods, system-reserved and kube-reserved, or none alone`,
        `Remove ${option} from ${key}`,
      ];
    }
  }
  if (values.get('cgroupsPerQOS')?.value === false && options.some((option) => option !== 'none')) {
    yield [
      [key, 'cgroupsPerQOS'],
      `${key} has ${listed(options)}, which needs cgroupsPerQOS`,
      `Set cgroupsPerQOS to true, or ${key} to none`,
    ];
  }
  if (textIn(values, 'systemCgroups') && values.has('cgroupRoot') && !textIn(values, 'cgroupRoot')) {
    yield [['systemCgroups', 'cgroupRoot'], 'systemCgroups is set, which needs cgroupRoot', 'Set cgroupRoot to /'];
  }
}

export const RESERVATIONS = ['systemReserved', 'kubeReserved'];

function* reservations(values: Values): Iterable<Violation> {
  for (const key of RESERVATIONS) {
    for (const [resource, text] of Object.entries(mapIn(values, key))) {
      if (!['cpu', 'memory', 'ephemeral-storage', 'pid'].includes(resource)) {
        yield [
          [key],
          `${key} has "${resource}", but takes cpu, memory, ephemeral-storage and pid`,
          `Remove ${resource} from ${key}`,
        ];
      } else if ((parseQuantity(text) ?? -1n) < 0n) {
        yield [
          [key],
          `${key} ${resource} is "${text}", and must be a quantity that is not negative`,
          `Correct ${key} ${resource}`,
        ];
      }
    }
    if (textIn(values, 'reservedSystemCPUs') && textIn(values, `${key}Cgroup`)) {
      yield [
        ['reservedSystemCPUs', `${key}Cgroup`],
        `reservedSystemCPUs cannot be used with ${key}Cgroup`,
        'Remove one of the two',
      ];
    }
  }
  const cpus = textIn(values, 'reservedSystemCPUs');
  if (cpus && !cpus.split(',').every((range) => /^\d+(-\d+)?$/.test(range))) {
    yield [
      ['reservedSystemCPUs'],
      `reservedSystemCPUs is "${cpus}", which is not a list such as 0-1,4`,
      'Correct reservedSystemCPUs',
    ];
  }
  const reservesNoCpu = RESERVATIONS.every((key) => values.has(key) && !parseQuantity(mapIn(values, key).cpu));
  if (textIn(values, 'cpuManagerPolicy') === 'static' && !cpus && reservesNoCpu) {
    const text = 'cpuManagerPolicy is static, which needs some CPU to be reserved';
    yield [['cpuManagerPolicy', ...RESERVATIONS], text, 'Set reservedSystemCPUs, or reserve cpu in systemReserved'];
  }
  if (textIn(values, 'memoryManagerPolicy') === 'Static' && isZero(values.get('reservedMemory')?.value)) {
    yield [
      ['memoryManagerPolicy', 'reservedMemory'],
      'memoryManagerPolicy is Static, which needs reservedMemory',
      'Set reservedMemory',
    ];
  }
}

function* otherRanges(values: Values, { likelyMinor }: Kubelet): Iterable<Violation> {
  const graces = ['shutdownGracePeriodCriticalPods', 'shutdownGracePeriod'];
  const [critical = NaN, whole = NaN] = graces.map((key) => numberIn(values, key));
  if (critical > whole && likelyMinor >= 21) {
    yield [
      graces,
      'shutdownGracePeriodCriticalPods must not be longer than shutdownGracePeriod',
      'Raise shutdownGracePeriod',
    ];
  }
  const size = textIn(values, 'containerLogMaxSize');
  if (size && parseQuantity(size) === undefined) {
    yield [
      ['containerLogMaxSize'],
      `containerLogMaxSize is "${size}", which is not a quantity such as 50Mi`,
      'Correct containerLogMaxSize',
    ];
  }
  if (numberIn(values, 'containerLogMonitorInterval') < 3 * SECOND) {
    yield [
      ['containerLogMonitorInterval'],
      'containerLogMonitorInterval must be at least 3s',
      'Raise containerLogMonitorInterval',
    ];
  }
  const factor = numberIn(values, 'memoryThrottlingFactor');
  if (factor <= 0 || factor > 1) {
    yield [
      ['memoryThrottlingFactor'],
      `memoryThrottlingFactor is ${factor}, and must be above 0 and at most 1`,
      'Correct memoryThrottlingFactor',
    ];
  }
  const taints = values.get('registerWithTaints')?.value;
  for (const taint of Array.isArray(taints) ? taints.filter(isRecord) : []) {
    if (typeof taint.effect !== 'string' || taint.effect === '' || TAINT_EFFECTS.includes(taint.effect)) continue;
    const text = `registerWithTaints has ${partsOf('registerWithTaints', [taint]).join()}, whose effect is not known`;
    yield [['registerWithTaints'], text, `Make the effect ${listed(TAINT_EFFECTS, 3, 'or')}`];
  }
}

/** Fields that are refused without their feature gate, and the versions in which that gate is off by default. */
const GATED: [key: string, gate: string, from: number, until: number][] = [
  ['cpuCFSQuotaPeriod', 'CustomCPUCFSQuotaPeriod', 20, 35],
  ['imageMaximumGCAge', 'ImageMaximumGCAge', 29, 30],
  ['enableSystemLogQuery', 'NodeLogQuery', 27, 36],
  ['crashLoopBackOff.maxContainerRestartPeriod', 'KubeletCrashLoopBackOffMax', 32, 35],
  ['imagePullCredentialsVerificationPolicy', 'KubeletEnsureSecretPulledImages', 33, 35],
];

/** OpenShift has its own gates and its own rule for labels, so these two are for upstream builds only. */
function* gates(values: Values, { minor = NaN, platform }: Kubelet): Iterable<Violation> {
  const { AllAlpha, AllBeta, ...named } = mapIn(values, 'featureGates');
  if (platform !== 'kubernetes' || (AllAlpha ?? AllBeta) !== undefined || !values.has('featureGates')) return;
  for (const [key, gate, from, until] of GATED) {
    const value = values.get(key)?.value;
    const isSet = !isZero(value) && value !== '100ms';
    if (!isSet || !(minor >= from && minor < until) || named[gate] === 'true') continue;
    yield [
      [key, 'featureGates'],
      `${key} is ${formatValue(key, value)}, which needs the feature gate ${gate}`,
      `Turn on ${gate}, or remove ${key}`,
    ];
  }
}

const OWN_LABELS =
  /^((beta\.)?kubernetes\.io\/(hostname|os|arch|instance-type)|(topology|failure-domain\.beta)\.kubernetes\.io\/(zone|region))$/;

function* labels(values: Values, { minor = NaN, platform }: Kubelet): Iterable<Violation> {
  if (platform !== 'kubernetes' || !(minor >= 16)) return;
  for (const label of Object.keys(mapIn(values, '--node-labels'))) {
    const isReserved =
      /(^|\.)(kubernetes|k8s)\.io\//.test(label) && !/(^|\.)(node|kubelet)\.kubernetes\.io\//.test(label);
    if (!isReserved || OWN_LABELS.test(label)) continue;
    yield [
      ['--node-labels'],
      `--node-labels has ${label}, which a kubelet may not give itself`,
      `Remove ${label}, and label the Node instead`,
    ];
  }
}

const RULES: Rule[] = [ranges, images, enforcement, reservations, otherRanges, gates, labels];

/** The kubelet's ValidateKubeletConfiguration, and what its managers refuse as they start. */
export function checkValues(values: Values, kubelet: Kubelet): Fault[] {
  return RULES.flatMap((rule) => [...rule(values, kubelet)]).map(([fields, text, advice]) => {
    const fault = { code: 'invalid-value', fields, source: sourceOf(values, fields), text, advice } as const;
    return restsOnGuess(values, fields)
      ? { ...fault, text: `${text}, unless the config file says otherwise`, severity: 'warning', likely: true }
      : { ...fault, stops: true };
  });
}
