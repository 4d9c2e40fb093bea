import { referencesIn, referencesOf, type Reference } from '../../facts/references';
import { startErrorsOf } from '../../facts/start-errors';
import { isAboutConfig } from '../../facts/volume-errors';
import { standingVolumeErrors } from '../../facts/volume-events';
import { eventText } from '../../kube/events';
import { groupBy } from '../../kube/group-by';
import { isSidecar } from '../../kube/requests';
import { isBefore } from '../../kube/stages';
import type { Fix } from '../../model/report';
import {
  defineCause,
  editableSpec,
  inPodNamespace,
  listed,
  nearNames,
  observed,
  quoteEvent,
  refTo,
  type Detection,
  type Evidence,
  type PodContext,
} from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyChangePod, legacyContainerPatch, legacyReplacePod } from '../legacy/change-pod';

interface Lack extends Reference {
  /** The whole object is missing, and not just a key. */
  whole: boolean;
  /** The kubelet's complaint. */
  said?: Evidence;
}

/** The control plane puts these into every namespace. */
const PUBLISHED = /^(kube-root-ca|openshift-service-ca)\.crt$/;

/** A Secret's keys are never read. */
function stateOf(
  { view, pod }: PodContext,
  { kind, name, key }: Reference,
): 'no object' | 'no key' | 'present' | undefined {
  const { state, value } = view.optional.get(kind, name, pod.metadata.namespace);
  if (!value) return state === 'absent' ? 'no object' : undefined;
  if (key === undefined) return 'present';
  if (value.kind === 'Secret' || value.partial) return undefined;
  return value.keys?.includes(key) ? 'present' : 'no key';
}

/** Fills in, from the spec, what the kubelet's message leaves out. */
function complaints(ctx: PodContext, needs: Reference[]): Lack[] {
  const complete = (told: Reference, said: Evidence): Lack => {
    const need = needs.find(
      ({ kind, name, key, volume, container }) =>
        kind === told.kind &&
        container === told.container &&
        (told.name ? name === told.name : volume === told.volume) &&
        (!told.key || key === told.key),
    );
    return { ...need, ...told, name: need?.name ?? told.name, whole: told.key === undefined, said };
  };
  return [
    ...standingVolumeErrors(ctx)
      .filter(isAboutConfig)
      .flatMap((event) => referencesIn(eventText(event)).map((told) => complete(told, quoteEvent(event)))),
    ...startErrorsOf(ctx).flatMap(({ container, text, evidence }) =>
      referencesIn(text).map((told) => complete({ ...told, container }, evidence)),
    ),
  ];
}

function useInstead(ctx: PodContext, lack: Lack, change: { name: string } | { key: string }): Fix[] {
  const { kind, container, variable, volume } = lack;
  const summary = 'key' in change ? `Use the key ${change.key}` : `Use the ${kind} ${change.name}`;
  if (container && variable) {
    const valueFrom = { [kind === 'Secret' ? 'secretKeyRef' : 'configMapKeyRef']: change };
    return [
      legacyChangePod(
        ctx,
        summary,
        legacyContainerPatch(ctx, [{ name: container, env: [{ name: variable, valueFrom }] }]),
      ),
    ];
  }
  const own = editableSpec(ctx).volumes?.find(({ name }) => name === volume);
  if (!own || own.projected || 'key' in change) return [legacyAdvise('namespace', summary)];
  const source = kind === 'Secret' ? { secret: { secretName: change.name } } : { configMap: change };
  return [legacyChangePod(ctx, summary, { spec: { volumes: [{ name: own.name, ...source }] } })];
}

const userOf = ({ volume, container, variable }: Lack): string =>
  variable
    ? `its variable ${variable}`
    : container
      ? `container ${container}`
      : volume
        ? `its volume ${volume}`
        : 'one of its volumes';

function tellObject(ctx: PodContext, lack: Lack): Pick<Detection, 'summary' | 'evidence' | 'fixes'> {
  const { kind, name } = lack;
  const { namespace = 'its namespace' } = ctx.pod.metadata;
  const names = ctx.view.optional.list(kind, { namespace }).items.map(({ metadata }) => metadata.name);
  const near = nearNames(name, names, 1);
  const create = PUBLISHED.test(name)
    ? legacyAdvise('cluster', `Check the controller that publishes ${name} in every namespace`)
    : legacyAdvise(
        'namespace',
        `Create the ${kind} ${name} in ${namespace}; the kubelet then starts the pod by itself`,
      );
  return {
    summary: `The ${kind} ${name}, which ${userOf(lack)} needs, does not exist in ${namespace}.`,
    evidence: near.map((other) => observed(kind.toLowerCase(), `There is a ${kind} ${other}.`)),
    fixes: [...near.flatMap((other) => useInstead(ctx, lack, { name: other })), create],
  };
}

function tellKeys(ctx: PodContext, lack: Lack, keys: string[]): Pick<Detection, 'summary' | 'evidence' | 'fixes'> {
  const { kind, name, key = '' } = lack;
  const { view, pod, cli } = ctx;
  const present =
    kind === 'ConfigMap' && name ? view.optional.get(kind, name, pod.metadata.namespace).value?.keys : undefined;
  const loosely = (word: string): string => word.toLowerCase().replace(/[_.-]/g, '');
  const near = present?.find((one) => loosely(one) === loosely(key)) ?? nearNames(key, present ?? [], 1)[0];
  const look =
    name && !present
      ? [{ description: 'See which keys it has', command: cli.on('describe', inPodNamespace(ctx, kind, name)) }]
      : [];
  const wanted = keys.length > 0 ? `the key${keys.length > 1 ? 's' : ''} ${listed(keys)}` : 'a key';
  const holder = `${kind}${name && ` ${name}`}`;
  return {
    summary: `The ${holder} lacks ${wanted}, which ${keys.length > 1 ? 'the pod' : userOf(lack)} needs.`,
    evidence: present
      ? [
          observed(
            `configmap/${name}`,
            present.length > 0
              ? `Its keys are ${listed([...new Set([near ?? [], present].flat())], 8)}.`
              : 'It is empty.',
          ),
        ]
      : [],
    fixes: [
      ...(near && keys.length === 1 ? useInstead(ctx, lack, { key: near }) : []),
      legacyAdvise('namespace', `Add ${wanted} to the ${holder}, or refer to one that it has`, ...look),
    ],
  };
}

/** An init container that runs first may be there to create it. */
function mayBeMadeFirst({ pod }: PodContext, { container }: Lack): boolean {
  const [first] = (pod.spec.initContainers ?? []).filter((one) => !isSidecar(one));
  const isDone = pod.status.initContainerStatuses?.every(({ state }) => state?.terminated?.exitCode === 0);
  return container !== undefined && first !== undefined && first.name !== container && !isDone;
}

function toDetection(ctx: PodContext, lack: Lack, all: Lack[]): Detection {
  const { kind, name, said, whole, container } = lack;
  const keys = whole ? [] : [...new Set(all.flatMap(({ key }) => (key ? [key] : [])))];
  const told = whole ? tellObject(ctx, lack) : tellKeys(ctx, lack, keys);
  const { namespace = '' } = ctx.pod.metadata;
  const mayAppear = !said && mayBeMadeFirst(ctx, lack);
  return {
    ...told,
    stage: container === undefined ? 'volumes' : 'containers',
    rank: said ? 0 : 1,
    confidence: mayAppear ? 'likely' : 'confirmed',
    severity: mayAppear && !ctx.overdue && ctx.stage === 'containers' ? 'warning' : 'blocker',
    fault: name ? `${kind} ${namespace}/${name} ${keys.join()}` : undefined,
    details: { kind, name, keys },
    culprits: name ? [refTo(inPodNamespace(ctx, kind, name))] : [],
    evidence: [said ?? observed('spec', 'The reference is not marked optional.'), ...told.evidence],
  };
}

function tellMended(ctx: PodContext, { kind, name, key, container, said }: Lack): Detection {
  return {
    summary: `The ${kind} ${name} ${key ? `has the key ${key}` : 'exists'} now, and the kubelet has not tried again yet.`,
    stage: container === undefined ? 'volumes' : 'containers',
    transient: true,
    rank: 3,
    details: { kind, name, keys: [] },
    evidence: said ? [said] : [],
    fixes: [legacyAdvise('namespace', 'Wait up to 2 minutes, or replace the pod now', ...legacyReplacePod(ctx))],
  };
}

export const missingConfig = defineCause({
  code: 'container/missing-config',
  title: 'A ConfigMap, a Secret or one of their keys is missing.',
  explain:
    "A pod can use only the ConfigMaps and Secrets of its own namespace, and keys are case-sensitive. A volume's " +
    "reference holds the pod in ContainerCreating, and a variable's in CreateContainerConfigError. The kubelet tries " +
    'again by itself, and names only the first thing that it misses; the others are found from the spec. Secrets are ' +
    'never read, so a missing key of a Secret is known only once the kubelet names it.',
  details: {
    kind: 'ConfigMap or Secret.',
    name: 'Its name.',
    keys: 'The missing keys; empty where the whole object is missing.',
  },
  stage: 'containers',
  detect(subject) {
    const isMounted = isBefore('volumes', subject.stage ?? 'containers');
    const needs = referencesOf(subject.pod).filter(({ volume }) => volume === undefined || !isMounted);
    const told = complaints(subject, needs);
    const standing = told.filter((lack) => !lack.name || stateOf(subject, lack) !== 'present');
    const derived = needs.flatMap((need): Lack[] => {
      const state = PUBLISHED.test(need.name) ? undefined : stateOf(subject, need);
      return state === 'no object' || state === 'no key' ? [{ ...need, whole: state === 'no object' }] : [];
    });
    const objects = groupBy([...standing, ...derived], ({ kind, name }) => `${kind}/${name}`);
    const detections = [...objects.values()].map((all) => toDetection(subject, all[0], all));
    return detections.length > 0 ? detections : told.slice(0, 1).map((lack) => tellMended(subject, lack));
  },
});
