import type { Agreement } from '../../kubelet/drift';
import type { Kubelet } from '../../kubelet/kubelet';
import { formatValue, isSame } from '../../kubelet/values';
import type { Finding } from '../../model/report';
import type { View } from '../../snapshot/view';
import type { CommandLine } from '../../text/command-line';
import { listed } from '../authoring';
import { stepsToSet } from '../legacy/kubelet';
import { legacyToFinding } from '../legacy/to-finding';

export const labelOf = ({ name, pieces }: Kubelet): string => name ?? pieces[0]?.file ?? 'the kubelet';

/** How a group differs from the largest. Where none is the largest, each is held against another. */
export function driftFinding(
  view: View,
  cli: CommandLine,
  { keys, groups }: Agreement,
  group: Kubelet[],
): Finding | undefined {
  const [largest = [], second = []] = groups;
  const hasMajority = largest.length > second.length;
  const others = group === largest ? second : largest;
  const [[ours], [theirs]] = [group, others];
  if (!ours || !theirs || (group === largest && hasMajority)) return undefined;
  const valueIn = (kubelet: Kubelet, key: string): unknown => kubelet.effective.get(key)?.value;
  const fields = keys.filter((key) => !isSame(key, valueIn(ours, key), valueIn(theirs, key)));
  const [these, those] = [listed(group.map(labelOf), 3), listed(others.map(labelOf), 3)];
  const settings = Object.fromEntries(fields.map((key) => [key, valueIn(theirs, key)]));
  const isSettable = hasMajority && fields.every((key) => /^\w+$/.test(key));
  const steps = isSettable ? stepsToSet(view, cli, ours, settings) : [];
  return legacyToFinding('kubelet/drift', {
    severity: 'warning',
    summary: `${these} ${group.length > 1 ? 'differ' : 'differs'} from ${those} in ${listed(fields)}.`,
    details: { fields, stopsKubelet: false },
    evidence: fields.map((key) => ({
      source: ours.effective.get(key)?.source ?? 'defaults',
      text: `${key} is ${formatValue(key, valueIn(ours, key))} here, and ${formatValue(key, valueIn(theirs, key))} there.`,
      secondary: true,
    })),
    fixes: [
      {
        summary: hasMajority
          ? `Give ${these} the settings of the rest, unless the difference is meant`
          : 'Make them agree, unless the difference is meant',
        access: ours.platform === 'openshift-4' ? 'cluster' : 'node',
        disruptive: false,
        // A KubeletConfig is for a whole pool, and cannot mend one node of it.
        steps:
          ours.platform === 'openshift-4'
            ? [
                {
                  description: 'See whether the pool is still rolling out',
                  command: cli.command('get', 'machineconfigpools'),
                },
              ]
            : steps,
      },
    ],
  });
}
