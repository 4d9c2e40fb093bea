import { requestedSysctls } from '../../facts/sysctls';
import { removeSysctls } from '../../fixes/sysctls';
import { isBefore } from '../../kube/stages';
import { isNamespaced, isSameSysctl, namespaceOf, normaliseSysctl } from '../../kube/sysctls';
import type { Fix } from '../../model/report';
import { defineCause, listed, quoteError, quoteEvent, type PodContext } from '../authoring';
import { legacyChangePod } from '../legacy/change-pod';
import { failedWrite } from './invalid-value';
import { kubeletRefusal } from './requested';

function setOnNode(ctx: PodContext, names: string[]): Fix {
  const settings = names.map((name) => {
    const value = requestedSysctls(ctx).find((one) => isSameSysctl(one.name, name))?.value;
    return `${normaliseSysctl(name)}${value === undefined ? '' : `=${value}`}`;
  });
  const description = `Put ${listed(settings)} into /etc/sysctl.d on its nodes (on OpenShift, into a Tuned profile), and remove it from the pod`;
  return { summary: 'Set it for the whole node instead', access: 'node', disruptive: false, steps: [{ description }] };
}

export const sysctlNotNamespaced = defineCause({
  code: 'sysctl/not-namespaced',
  stage: 'sandbox',
  title: 'The pod sets a sysctl that only exists for the whole node.',
  explain:
    'A pod can set only sysctls that Linux keeps apart for each pod: `kernel.shm*`, `kernel.msg*`, `kernel.sem`, ' +
    '`fs.mqueue.*` and most of `net.*`. The kubelet refuses others, such as `vm.max_map_count`, with the same message ' +
    'as for an unlisted one, but putting them on its allowlist stops the kubelet. Some `net.*` sysctls pass the ' +
    "kubelet and then turn out to be missing or read-only in the pod's network namespace. Set them on the node.",
  details: { sysctls: 'The sysctls.' },
  detect(subject) {
    const said = kubeletRefusal(subject);
    const failed = failedWrite(subject);
    if (failed && !failed.isBadValue) {
      return {
        summary: `The kernel has no ${failed.name} that a pod can set: it is misspelt, or exists only for the whole node.`,
        details: { sysctls: [failed.name] },
        evidence: [quoteEvent(failed.event)],
        fixes: [removeSysctls(subject, [failed.name], ' from the pod'), setOnNode(subject, [failed.name])],
      };
    }
    const requested = isBefore(subject.stage ?? 'containers', 'volumes')
      ? requestedSysctls(subject).map(({ name }) => name)
      : [];
    const names = (requested.length > 0 || !said ? requested : [said.name]).filter((name) => !isNamespaced(name));
    if (names.length === 0) return undefined;
    const isSaid = said !== undefined && !isNamespaced(said.name);
    return {
      summary: `${listed(names)} ${names.length > 1 ? 'belong' : 'belongs'} to the whole node, so no kubelet lets a pod set ${names.length > 1 ? 'them' : 'it'}.`,
      stage: 'admission',
      rank: isSaid ? 0 : 1,
      details: { sysctls: names },
      evidence: [
        ...(isSaid ? [said.evidence] : []),
        {
          source: 'kubelet',
          text: 'It is not namespaced. Do not put it on the allowlist: a kubelet with such an entry does not start.',
        },
      ],
      fixes: [removeSysctls(subject, names, ' from the pod'), setOnNode(subject, names)],
    };
  },
});

const HOSTS = { hostNetwork: 'network', hostIPC: 'ipc' } as const;

export const sysctlHostNamespace = defineCause({
  code: 'sysctl/host-namespace',
  stage: 'admission',
  title: 'The pod sets a sysctl in a namespace that it shares with the host.',
  explain:
    "With `hostNetwork` a `net.*` sysctl would change the node's own network, and with `hostIPC` an IPC sysctl its " +
    'own IPC. Both are refused, also for safe and for allowlisted sysctls: by the kubelet, and from 1.29 by the API server.',
  details: { sysctls: 'The sysctls.', field: 'hostNetwork or hostIPC.' },
  detect(subject) {
    const { pod, createError } = subject;
    const said = kubeletRefusal(subject);
    const [, invalid, invalidField] =
      /"([^"\s]{1,253})": may not be specified when '(hostNetwork|hostIPC)' is true/.exec(createError?.text ?? '') ??
      [];
    return (['hostNetwork', 'hostIPC'] as const).flatMap((field) => {
      const own = pod.spec[field]
        ? requestedSysctls(subject)
            .map(({ name }) => name)
            .filter((name) => namespaceOf(name) === HOSTS[field])
        : [];
      const named = said?.host === field ? said.name : invalidField === field ? invalid : undefined;
      const names = own.length > 0 || named === undefined ? own : [named];
      if (names.length === 0) return [];
      const quoted =
        said?.host === field ? [said.evidence] : createError && invalidField === field ? [quoteError(createError)] : [];
      return {
        summary: `It has ${field}: true, so it may not set ${listed(names)}: that would change the node itself.`,
        stage: subject.exists ? 'admission' : 'creation',
        rank: named === undefined ? 1 : 0,
        explains: invalidField === field ? createError : undefined,
        details: { sysctls: names, field },
        evidence: [...quoted, { source: 'pod spec', text: 'No allowlist changes this.' }],
        fixes: [
          removeSysctls(subject, names),
          legacyChangePod(subject, `Turn ${field} off, if it does not need it`, { spec: { [field]: null } }),
          setOnNode(subject, names),
        ],
      };
    });
  },
});
