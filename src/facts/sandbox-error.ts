import { quote, quoteEvent } from '../evidence/quote';
import { eventText } from '../kube/events';
import type { Event } from '../kube/objects/event';
import { isBefore } from '../kube/stages';
import { allStatuses } from '../kube/status';
import { rowFor } from '../messages/legacy';
import { unescaped } from '../messages/match';
import type { Evidence } from '../model/report';
import type { PodContext } from './context';

const KINDS = [
  {
    kind: 'image',
    when: /sandbox image|(pulling|pull|pull and unpack) image|unpacking image|image pull failed|No such image|initializing source|reading manifest/i,
  },
  {
    kind: 'no-addresses',
    when: new RegExp(
      [
        'no (more )?(free |available )?(IPs?|IP addresses|addresses) (available|left)',
        'no (more )?(available|free) (IPs?|IP addresses|address(es)?)\\b',
        'not enough IPs|range is full|failed to assign an IP address|could not allocate IP in range',
        'IPs? (address(es)? )?(is |are )?exhausted|(pool|subnet|range|CIDRs?|ranges) (is |are )?exhausted|no more free affine blocks',
        'assigned 0 out of|failed to request \\d+ IPv[46] addresses|NoAvailableAddress|InsufficientFreeAddresses|No IPs? currently available',
      ].join('|'),
      'i',
    ),
  },
  {
    kind: 'network',
    when: /\bcni\b|multus|failed \(add\)|network ?plugin|set ?up ?network|network for (pod|sandbox)|pod network|network is not ready|network info|netns|network namespace|hostport/i,
  },
] as const;

export interface SandboxError {
  kind: (typeof KINDS)[number]['kind'] | 'runtime';
  text: string;
  evidence: Evidence;
}

const REASONS = /^(FailedCreatePodSandBox|FailedCreatePodContainer|NetworkNotReady)$/;
/** What follows from an earlier failure or from slowness, and must not hide the error that began it. */
const AFTERMATH =
  /is reserved|already in use by|desc = context deadline exceeded$|failed to find network info|sandbox\.$/;

export const isSandboxFailure = (event: Event): boolean =>
  REASONS.test(event.reason) ||
  (event.reason === 'FailedSync' && /SetupNetwork|CreatePodSandbox|"POD"|network is not ready/.test(event.message));

/** Why the pod's sandbox was last refused, unless the pod has got further since. */
export function sandboxErrorOf({ events, pod, stage, exists }: PodContext): SandboxError | undefined {
  if (!exists || !stage || isBefore('sandbox', stage)) return undefined;
  const inStatus = [pod.status.message, ...allStatuses(pod).map(({ state }) => state?.waiting?.message)]
    .filter((message) => /pod sandbox|CreatePodSandbox|network is not ready/i.test(message ?? ''))
    .map((message = '') => ({ text: message, evidence: quote('status', message) }));
  const told = [
    ...inStatus,
    ...events.filter(isSandboxFailure).map((event) => ({ text: eventText(event), evidence: quoteEvent(event) })),
  ];
  // OVN-Kubernetes gives its reason in an event of its own, and only a timeout to the runtime.
  const byPlugin = events.findLast(
    ({ reason, message }) => reason.startsWith('ErrorAdding') && rowFor(KINDS, message)?.kind === 'no-addresses',
  );
  if (byPlugin) return { kind: 'no-addresses', text: eventText(byPlugin), evidence: quoteEvent(byPlugin) };
  const error = told.findLast(({ text }) => !AFTERMATH.test(text)) ?? told.at(-1);
  if (!error) return undefined;
  const text = unescaped(error.text).replace(/\s+/g, ' ');
  return {
    kind: rowFor(KINDS, text)?.kind ?? (/SetupNetwork/.test(text) ? 'network' : 'runtime'),
    text,
    evidence: error.evidence,
  };
}
