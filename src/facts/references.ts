import { allContainers, containerStateOf, type Container, type ContainerStatus, type Pod, type Volume } from '../kube';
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

type Source = { name: string; optional?: boolean; key?: string; items?: { key: string }[] };

function required(user: Omit<Reference, 'kind' | 'name'>, configMap?: Source, secret?: Source): Reference[] {
  const to = (kind: Reference['kind'], source?: Source): Reference[] => {
    if (!source?.name || source.optional) return [];
    return (source.items?.length ? source.items : [source]).map(({ key }) => ({
      kind,
      name: source.name,
      key,
      ...user,
    }));
  };
  return [...to('ConfigMap', configMap), ...to('Secret', secret)];
}

const ofVolume = ({ name: volume, configMap, secret, projected }: Volume): Reference[] => [
  ...required({ volume }, configMap, secret && { ...secret, name: secret.secretName }),
  ...(projected?.sources ?? []).flatMap((source) => required({ volume }, source.configMap, source.secret)),
];

const ofContainer = ({ name: container, env = [], envFrom = [] }: Container): Reference[] => [
  ...envFrom.flatMap(({ configMapRef, secretRef }) => required({ container }, configMapRef, secretRef)),
  ...env.flatMap(({ name: variable, valueFrom }) =>
    required({ container, variable }, valueFrom?.configMapKeyRef, valueFrom?.secretKeyRef),
  ),
];

/** What the pod cannot start without. A kubelet skips a volume that no container mounts. */
export function referencesOf(pod: Pod): Reference[] {
  const containers = allContainers(pod.spec);
  const mounted = new Set(containers.flatMap(({ volumeMounts = [] }) => volumeMounts.map(({ name }) => name)));
  const isCreated = (state: ContainerStatus['state']) => state?.running ?? state?.terminated?.startedAt;
  return [
    ...(pod.spec.volumes ?? []).filter(({ name }) => mounted.has(name)).flatMap(ofVolume),
    ...containers.filter(({ name }) => !isCreated(containerStateOf(pod, name))).flatMap(ofContainer),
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
