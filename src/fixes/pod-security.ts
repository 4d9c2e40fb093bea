import { ENFORCE } from '../admission/pod-security';
import type { FixPlan } from '../model/action';
import { fix, resync } from './actions';

export function lowerPodSecurity(summary: string, namespace: string, level: string): FixPlan {
  const target = { kind: 'Namespace', name: namespace };
  const description = 'Label the namespace';
  return fix('cluster', summary, { do: 'label', description, target, key: ENFORCE, value: level }, resync);
}
