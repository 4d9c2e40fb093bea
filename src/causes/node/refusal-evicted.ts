import { wasRejectedByKubelet } from '../../kube/stages';
import { defineCause, quote } from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyReplacePod } from '../legacy/change-pod';

/** From localStorageEviction in pkg/kubelet/eviction. */
const LIMITS = [
  {
    when: /Usage of EmptyDir volume "(?<name>[^"]+)" exceeds the limit "(?<limit>[^"]+)"/,
    what: (name: string) => `its emptyDir volume ${name} outgrew its sizeLimit`,
    field: (name: string) => `the sizeLimit of the volume ${name}`,
  },
  {
    when: /ephemeral local storage usage exceeds the total limit of containers (?<limit>[\d.]*\d[a-zA-Z]*)?/,
    what: () => "its files, logs and emptyDir volumes outgrew its containers' ephemeral-storage limit",
    field: () => 'limits.ephemeral-storage',
  },
  {
    when: /Container (?<name>\S+) exceeded its local ephemeral storage limit "(?<limit>[^"]+)"/,
    what: (name: string) => `the files and logs of container ${name} outgrew its ephemeral-storage limit`,
    field: (name: string) => `limits.ephemeral-storage of container ${name}`,
  },
];

export const evicted = defineCause({
  code: 'node/evicted',
  title: 'The pod was evicted for exceeding its own storage limit.',
  explain:
    "The kubelet evicts a pod whose emptyDir volume outgrows its sizeLimit, or whose containers' writable layers, " +
    "logs and emptyDir volumes outgrow their ephemeral-storage limit. The node's disk may be nearly empty, and a " +
    'replacement is evicted in the same way. The limit can be the default of a LimitRange.',
  details: { limit: 'The limit that was exceeded.' },
  stage: 'containers',
  detect(subject) {
    const { pod, events, stage } = subject;
    if (!wasRejectedByKubelet(pod) || pod.status.reason !== 'Evicted') return undefined;
    const message = pod.status.message ?? events.findLast(({ reason }) => reason === 'Evicted')?.message ?? '';
    const row = LIMITS.find(({ when }) => when.test(message));
    if (!row) return undefined;
    const { name = '', limit } = row.when.exec(message)?.groups ?? {};
    return {
      summary: `It was evicted because ${row.what(name)}${limit ? ` of ${limit}` : ''}.`,
      stage,
      details: { limit },
      evidence: [quote('status', message)],
      fixes: [
        legacyAdvise('namespace', `Raise ${row.field(name)}`),
        legacyAdvise(
          'namespace',
          'Make it write less, or to a PersistentVolumeClaim, and run it again',
          ...legacyReplacePod(subject),
        ),
      ],
    };
  },
});
