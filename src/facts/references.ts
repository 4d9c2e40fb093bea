import { allContainers, allStatuses, type Container, type Pod, type Volume } from '../kube';
import { MISSING_CONFIG } from '../messages/container';
import { captured, matchMessage, unescaped } from '../messages/match';

/** A pod's need for a ConfigMap or a Secret, or for one key of it. */
export interface Reference {
  kind: 'ConfigMap' | 'Secret';
  name: string;
  key?: string;
  volume?: string;
  container?: string;
  variable?: string;
}

type Source = { name: string; optional?: boolean; items?: { key: string }[] };

function ofVolume({ name: volume, configMap, secret, projected }: Volume): Reference[] {
  const of = (kind: Reference['kind'], source: Source | undefined): Reference[] => {
    if (!source?.name || source.optional) return [];
    const keys = source.items?.length ? source.items.map(({ key }) => key) : [undefined];
    return keys.map((key) => ({ kind, name: source.name, key, volume }));
  };
  return [
    ...of('ConfigMap', configMap),
    ...of('Secret', secret && { ...secret, name: secret.secretName }),
    ...(projected?.sources ?? []).flatMap((source) => [
      ...of('ConfigMap', source.configMap),
      ...of('Secret', source.secret),
    ]),
  ];
}

function ofContainer({ name: container, env = [], envFrom = [] }: Container): Reference[] {
  const of = (
    kind: Reference['kind'],
    source: (Source & { key?: string }) | undefined,
    variable?: string,
  ): Reference[] =>
    source?.name && !source.optional ? [{ kind, name: source.name, key: source.key, container, variable }] : [];
  return [
    ...envFrom.flatMap(({ configMapRef, secretRef }) => [...of('ConfigMap', configMapRef), ...of('Secret', secretRef)]),
    ...env.flatMap(({ name, valueFrom }) => [
      ...of('ConfigMap', valueFrom?.configMapKeyRef, name),
      ...of('Secret', valueFrom?.secretKeyRef, name),
    ]),
  ];
}

/** What the pod cannot start without. A kubelet skips a volume that no container mounts. */
export function referencesOf(pod: Pod): Reference[] {
  const containers = allContainers(pod.spec);
  const mounted = new Set(containers.flatMap(({ volumeMounts = [] }) => volumeMounts.map(({ name }) => name)));
  const created = new Set(
    allStatuses(pod)
      .filter(({ state }) => state?.running ?? state?.terminated?.startedAt)
      .map(({ name }) => name),
  );
  return [
    ...(pod.spec.volumes ?? []).filter(({ name }) => mounted.has(name)).flatMap(ofVolume),
    ...containers.filter(({ name }) => !created.has(name)).flatMap(ofContainer),
  ];
}

/** What a kubelet reports as missing. For a key of a volume it names no object, and before 1.15 not the key either. */
export function referencesIn(message: string): Reference[] {
  const row = matchMessage(MISSING_CONFIG, message)?.row;
  if (!row) return [];
  const text = unescaped(message);
  const volume = captured(/^MountVolume\S{0,20} failed for volume "([^"]+)"/, text);
  // The error of a projected volume lists all that it lacks.
  return [...text.matchAll(new RegExp(row.match, 'gi'))].map(({ groups: { kind = '', name = '', key } = {} }) => ({
    kind: /^secret/i.test(kind) ? 'Secret' : 'ConfigMap',
    name,
    key: name ? key : (key ?? ''),
    volume,
  }));
}
