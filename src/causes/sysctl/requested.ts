import { eventText } from '../../kube/events';
import { conditionOf } from '../../kube/status';
import { normaliseSysctl, sysctlsOf, type Sysctl } from '../../kube/sysctls';
import { minorOf } from '../../kube/version';
import type { Fix } from '../../model/report';
import { listed, quote, type Evidence, type PodContext } from '../authoring';
import { legacyChangePod } from '../legacy/change-pod';

/** The sysctls that the pod's kubelet would act on. */
export function requestedBy({ view, pod, exists }: PodContext): Sysctl[] {
  const all = sysctlsOf(pod, undefined);
  if (!all.some(({ annotation }) => annotation)) return all;
  const node = pod.spec.nodeName
    ? view.optional.get('Node', pod.spec.nodeName).value
    : view.optional.list('Node', { limit: 1 }).items[0];
  // The ContainersReady condition came with 1.11, the first version to ignore the annotations.
  const guess = !exists || conditionOf(pod, 'ContainersReady') ? 11 : undefined;
  return sysctlsOf(pod, minorOf(node?.status.nodeInfo?.kubeletVersion) ?? guess);
}

export interface KubeletRefusal {
  name: string;
  /** Refused for sharing the host's namespace, not for missing from the allowlist. */
  host?: 'hostNetwork' | 'hostIPC';
  evidence: Evidence;
}

/** A kubelet names only the first sysctl that it refuses. */
export function kubeletRefusal({ pod, events }: PodContext): KubeletRefusal | undefined {
  const event = events.findLast(({ reason }) => reason === 'SysctlForbidden');
  const text =
    (pod.status.reason === 'SysctlForbidden' ? pod.status.message : undefined) ?? (event && eventText(event));
  const [, name, host] = /forbidden sysctl: "([^"]+)" not (?:allowed with host (net|ipc))?/i.exec(text ?? '') ?? [];
  if (name === undefined || text === undefined) return undefined;
  return {
    name,
    host: host === undefined ? undefined : /net/i.test(host) ? 'hostNetwork' : 'hostIPC',
    evidence: quote('kubelet', text),
  };
}

export const isSame = (a: string, b: string): boolean => normaliseSysctl(a) === normaliseSysctl(b);

/** Gives sysctls new values, and removes those whose new value is undefined. */
export function rewrite(ctx: PodContext, summary: string, changes: Map<string, string | undefined>): Fix {
  const all = requestedBy(ctx);
  const changeOf = ({ name }: Sysctl): [string, string | undefined] | undefined =>
    [...changes].find(([other]) => isSame(name, other));
  const kept = all.flatMap((sysctl) => {
    const [, value] = changeOf(sysctl) ?? [sysctl.name, sysctl.value];
    return value === undefined ? [] : [{ ...sysctl, value }];
  });
  const places = new Set(all.filter(changeOf).map(({ annotation }) => annotation));
  if (places.size === 0) {
    // A paste does not show the other sysctls, which a patch of the list would drop.
    const steps = [{ description: 'Change spec.securityContext.sysctls in the manifest, and apply it again' }];
    return { summary, access: 'namespace', disruptive: false, steps };
  }
  const keptIn = (place: string | undefined): Sysctl[] => kept.filter(({ annotation }) => annotation === place);
  const annotations = [...places].flatMap((key): [string, string | null][] =>
    key
      ? [
          [
            key,
            keptIn(key)
              .map(({ name, value }) => `${name}=${value}`)
              .join() || null,
          ],
        ]
      : [],
  );
  const sysctls = keptIn(undefined).length > 0 ? keptIn(undefined) : null;
  return legacyChangePod(ctx, summary, {
    ...(annotations.length > 0 && { metadata: { annotations: Object.fromEntries(annotations) } }),
    ...(places.has(undefined) && { spec: { securityContext: { sysctls } } }),
  });
}

export const remove = (ctx: PodContext, names: string[], rest = ', if it can run without'): Fix =>
  rewrite(ctx, `Remove ${listed(names, 3)}${rest}`, new Map(names.map((name) => [name, undefined])));
