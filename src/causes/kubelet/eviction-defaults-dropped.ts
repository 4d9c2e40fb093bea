import { isDropped, parseThreshold, textMap } from '../../kube';
import { SIGNALS } from '../../kubelet/checks/eviction';
import type { Fault } from '../../kubelet/checks/fault';
import type { Kubelet } from '../../kubelet/kubelet';
import { defaultOf, definitionOf } from '../../kubelet/table';
import { mapIn } from '../../kubelet/values';
import { defineCause, listed } from '../authoring';
import { describeFaults, FAULT_DETAILS } from '../shared/kubelet-faults';

function droppedDefaults({ effective: values, minor, likelyMinor, platform, files }: Kubelet): Fault[] {
  const definition = definitionOf('evictionHard');
  const one = values.get('evictionHard');
  if (!definition || !one || one.assumed) return [];
  const hard = mapIn(values, 'evictionHard');
  const defaults = textMap(defaultOf(definition, likelyMinor)) ?? {};
  const lost = Object.keys(defaults).filter((signal) => !Object.hasOwn(hard, signal));
  // Without the version, it is not known that this one ever was a default.
  if (lost.every((signal) => signal === 'imagefs.inodesFree' && minor === undefined)) return [];
  const named = Object.keys(hard);
  const cause =
    named.length > 0
      ? `evictionHard names only ${listed(named)}, which switches off`
      : 'no hard threshold is in force, not even';
  const unindented = files
    .flatMap(({ unknown }) => unknown)
    .map(({ path, value }) => [path.join(), String(value)] as const);
  const valid = [...unindented, ...Object.entries(hard)].filter(
    ([signal, text]) => SIGNALS.includes(signal) && (parseThreshold(text) ?? isDropped(text)),
  );
  return [
    {
      code: 'eviction-defaults-dropped',
      fields: ['evictionHard'],
      source: one.source,
      text: `${cause} the default${lost.length > 1 ? 's' : ''} ${listed(lost.map((signal) => `${signal}<${defaults[signal] ?? ''}`))}`,
      advice: `Name every signal in ${platform === 'openshift-3' ? 'eviction-hard' : 'evictionHard'}`,
      set: { evictionHard: { ...defaults, ...Object.fromEntries(valid) } },
    },
  ];
}

export default defineCause({
  code: 'kubelet/eviction-defaults-dropped',
  title: 'Setting some hard eviction thresholds switched off the others.',
  explain:
    'evictionHard replaces the default thresholds as a whole: with only memory.available in it, nothing stops the ' +
    'disk from filling. From 1.26 a kubelet with no config file has no default thresholds at all. Name every ' +
    'signal, or from 1.33 set mergeDefaultEvictionSettings in the main file.',
  details: FAULT_DETAILS,
  detectInKubelet: ({ kubelet }) => describeFaults(kubelet, droppedDefaults(kubelet), 'eviction-defaults-dropped'),
});
