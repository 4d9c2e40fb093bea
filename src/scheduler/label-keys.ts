import { labelOf, type AffinityTerm, type LabelSelector, type Pod, type PodSpec } from '../kube';

/** A rule's selector with its `matchLabelKeys` folded in, unless the API server has already done that. */
export function selectorOf(
  { labelSelector, matchLabelKeys = [], mismatchLabelKeys = [] }: AffinityTerm,
  { metadata }: Pod,
): LabelSelector | undefined {
  if (!labelSelector || matchLabelKeys.length + mismatchLabelKeys.length === 0) return labelSelector;
  const { matchExpressions = [] } = labelSelector;
  const fold = (keys: string[], operator: string): typeof matchExpressions =>
    keys.flatMap((key) => {
      const value = labelOf(metadata.labels, key);
      const isFolded = matchExpressions.some((one) => one.key === key && one.operator === operator);
      return value === undefined || isFolded ? [] : { key, operator, values: [value] };
    });
  const folded = [...fold(matchLabelKeys, 'In'), ...fold(mismatchLabelKeys, 'NotIn')];
  return { ...labelSelector, matchExpressions: [...matchExpressions, ...folded] };
}

/**
 * The API server refuses a copy of a pod whose `matchLabelKeys` it has already folded into the selector. Leaving those
 * keys out changes nothing else.
 */
export function withoutFoldedKeys(spec: PodSpec): PodSpec {
  function unfold<Rule extends AffinityTerm>(rule: Rule): Rule {
    const { labelSelector, matchLabelKeys, mismatchLabelKeys } = rule;
    const unfolded = (keys: string[] | undefined): string[] | undefined =>
      labelSelector?.matchExpressions?.some(({ key }) => keys?.includes(key)) ? undefined : keys;
    return { ...rule, matchLabelKeys: unfolded(matchLabelKeys), mismatchLabelKeys: unfolded(mismatchLabelKeys) };
  }
  type Rules = NonNullable<PodSpec['affinity']>['podAffinity'];
  const unfoldAll = (rules: Rules): Rules =>
    rules && {
      ...rules,
      requiredDuringSchedulingIgnoredDuringExecution: rules.requiredDuringSchedulingIgnoredDuringExecution?.map(unfold),
      preferredDuringSchedulingIgnoredDuringExecution: rules.preferredDuringSchedulingIgnoredDuringExecution?.map(
        ({ weight, podAffinityTerm }) => ({ weight, podAffinityTerm: podAffinityTerm && unfold(podAffinityTerm) }),
      ),
    };
  const { affinity, topologySpreadConstraints } = spec;
  return {
    ...spec,
    affinity: affinity && {
      ...affinity,
      podAffinity: unfoldAll(affinity.podAffinity),
      podAntiAffinity: unfoldAll(affinity.podAntiAffinity),
    },
    topologySpreadConstraints: topologySpreadConstraints?.map(unfold),
  };
}
