import { CORDON, tolerates, type PodSpec } from '../../kube';
import type { Filter } from '../obstacle';

export const toleratesCordon = ({ tolerations = [] }: PodSpec): boolean =>
  tolerations.some((toleration) => tolerates(toleration, CORDON));

export const nodeUnschedulable: Filter = ({ spec }) =>
  toleratesCordon(spec) ? [] : ({ node }) => (node.spec.unschedulable ? [{ kind: 'cordon' }] : []);
