import { isEquality, parseSelector, type Labels, type LabelSelector } from '../../../../kube';
import type { Raw } from '../../objects';
import type { Field } from '../fields';
import { timestampOf } from '../times';

/** `key=value`, one on each line, or all on one with commas between. */
export function pairsOf(field: Field | undefined): Labels {
  const terms = field?.lines().flatMap((line) => line.split(/[, ]+/));
  const pairs = terms?.map((term) => /^([\w./-]+)=([\w.-]*)$/.exec(term)).filter((pair) => pair !== null);
  return pairs && Object.fromEntries(pairs.map(([, key = '', value = '']) => [key, value]));
}

/** `key=value` up to Kubernetes 1.11, then `key: value`, with a long value on lines of its own. A cut one is left out. */
export function annotationsOf(fields: Field): Labels {
  const field = fields.child('Annotations');
  if (!field) return undefined;
  const pairs: [string, string][] = [];
  for (const line of field.lines()) {
    const [, key, value = ''] = /^([\w.-]+\/[\w.-]+|[\w.-]+)(?:=|: +|:$)(.*)$/.exec(line) ?? [];
    const last = pairs.at(-1);
    if (last?.[1] === '' && !key?.includes('/')) last[1] = line;
    else if (key !== undefined) pairs.push([key, value]);
  }
  return Object.fromEntries(pairs.filter(([, value]) => !value.endsWith('...')));
}

export const controlledBy = (kind: string, name: string): Raw[] => [{ kind, name, controller: true }];

function ownersOf(fields: Field): Raw[] | undefined {
  const owner = fields.get('Controlled By') ?? fields.get('Controllers', 'Created By');
  const [, kind, name] = /^(\w+)\/([\w.:-]+)/.exec(owner ?? '') ?? [];
  return kind && name ? controlledBy(kind, name) : undefined;
}

export const metadataOf = (fields: Field, now: number): Raw => ({
  labels: pairsOf(fields.child('Labels')),
  annotations: annotationsOf(fields),
  creationTimestamp: timestampOf(fields.get('CreationTimestamp', 'Created'), now),
  finalizers: fields.get('Finalizers')?.match(/[^\s[\]]+/g),
  ownerReferences: ownersOf(fields),
});

/** Plain terms go to `matchLabels`, where a cluster has them. */
export function describedSelector(text: string | undefined): LabelSelector | undefined {
  const terms = text === undefined || text.length > 4096 ? undefined : parseSelector(text)?.matchExpressions;
  if (!terms) return undefined;
  const others = terms.filter((term) => !isEquality(term));
  return {
    matchLabels: Object.fromEntries(terms.filter(isEquality).map(({ key, values }) => [key, values?.[0] ?? ''])),
    ...(others.length > 0 && { matchExpressions: others }),
  };
}

/** The rows of a pod's or a workload's conditions: type, status, and a workload's reason. */
export const conditionsOf = (fields: Field): Raw[] | undefined =>
  fields
    .child('Conditions')
    ?.lines()
    .map((line) => line.split(/ +/))
    .filter(([, status = '']) => /^(True|False|Unknown)$/.test(status))
    .map(([type, status, reason]) => ({ type, status, reason: reason === '<none>' ? undefined : reason }));

/** An object that is being deleted prints its deadline in place of its phase. */
export function deletionOf(fields: Field, now: number): Raw {
  const [terminating, deadline] = /^Terminating(?: \((?:lasts|expires) (.*)\))?/.exec(fields.get('Status') ?? '') ?? [];
  if (terminating === undefined) return {};
  return {
    deletionTimestamp: timestampOf(deadline, now) ?? timestampOf('0s', now),
    deletionGracePeriodSeconds: fields.number('Termination Grace Period'),
  };
}
