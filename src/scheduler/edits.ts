import { formatRequirement } from '../kube';
import type { Container, PodSpec, Requirement, SpreadConstraint, Taint } from '../kube';
import { requiredNodeAffinity, termsOf } from './filters/node-affinity';
import type { HostPort } from './obstacle';

/** A change that reads the same on a pod, where it is tried, and on its template, where it is made. */
export type Edit = (spec: PodSpec) => PodSpec;

export interface Label {
  key: string;
  value: string;
}

export const tolerate =
  ({ key, value, effect }: Taint): Edit =>
  (spec) => ({
    ...spec,
    tolerations: [...(spec.tolerations ?? []), value ? { key, value, effect } : { key, operator: 'Exists', effect }],
  });

/** Replaces an entry of the node selector, or removes it. */
export const editNodeSelector =
  ({ key }: Requirement, label?: Label): Edit =>
  (spec) => {
    const entries = Object.entries(spec.nodeSelector ?? {});
    const replacement: [string, string][] = label ? [[label.key, label.value]] : [];
    const changed = entries.flatMap((entry) => (entry[0] === key ? replacement : [entry]));
    return spec.nodeSelector ? { ...spec, nodeSelector: Object.fromEntries(changed) } : spec;
  };

/** Replaces a requirement of the node affinity, or removes it. A term with nothing left to ask lets every node pass. */
export const editNodeAffinity =
  (old: Requirement, label?: Label): Edit =>
  (spec) => {
    const before = requiredNodeAffinity(spec);
    if (!before?.nodeSelectorTerms) return spec;
    const replacement = label ? [{ key: label.key, operator: 'In', values: [label.value] }] : [];
    const change = (list: Requirement[] | undefined): Requirement[] | undefined =>
      list?.flatMap((one) => (formatRequirement(one) === formatRequirement(old) ? replacement : [one]));
    const nodeSelectorTerms = before.nodeSelectorTerms.map((term) => ({
      matchExpressions: change(term.matchExpressions),
      matchFields: change(term.matchFields),
    }));
    const asksNothing = termsOf(before).some((term) => term.length > 0 && change(term)?.length === 0);
    const required = asksNothing ? undefined : { nodeSelectorTerms };
    const nodeAffinity = { requiredDuringSchedulingIgnoredDuringExecution: required };
    return { ...spec, affinity: { ...spec.affinity, nodeAffinity } };
  };

export const dropHostPort =
  ({ port }: HostPort): Edit =>
  (spec) => {
    const drop = (container: Container): Container => ({
      ...container,
      ports: container.ports?.map((one) => (one.hostPort === port ? { ...one, hostPort: undefined } : one)),
    });
    return { ...spec, containers: spec.containers.map(drop), initContainers: spec.initContainers?.map(drop) };
  };

/** A pod may have only one soft constraint for a key, and `minDomains` is for hard ones alone. */
export const softenSpread =
  ({ topologyKey }: SpreadConstraint): Edit =>
  (spec) => {
    const onKey = (spec.topologySpreadConstraints ?? []).filter((one) => one.topologyKey === topologyKey);
    const soft = onKey.find(({ whenUnsatisfiable }) => whenUnsatisfiable === 'ScheduleAnyway') ?? onKey[0];
    const topologySpreadConstraints = spec.topologySpreadConstraints?.flatMap((one) => {
      if (one === soft) return { ...one, whenUnsatisfiable: 'ScheduleAnyway', minDomains: undefined };
      return onKey.includes(one) ? [] : one;
    });
    return { ...spec, topologySpreadConstraints };
  };

/** Turns the required terms on a topology key into preferences. */
export const softenAffinity =
  (side: 'podAffinity' | 'podAntiAffinity', topologyKey: string): Edit =>
  (spec) => {
    const rules = spec.affinity?.[side];
    const required = rules?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
    const softened = required.filter((term) => term.topologyKey === topologyKey);
    if (softened.length === 0) return spec;
    const kept = required.filter((term) => !softened.includes(term));
    const changed = {
      requiredDuringSchedulingIgnoredDuringExecution: kept.length > 0 ? kept : undefined,
      preferredDuringSchedulingIgnoredDuringExecution: [
        ...(rules?.preferredDuringSchedulingIgnoredDuringExecution ?? []),
        ...softened.map((podAffinityTerm) => ({ weight: 100, podAffinityTerm })),
      ],
    };
    return { ...spec, affinity: { ...spec.affinity, [side]: changed } };
  };
