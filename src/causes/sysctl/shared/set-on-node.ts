import { requestedSysctls } from '../../../facts/sysctls';
import { isSameSysctl, normaliseSysctl } from '../../../kube';
import { fix, listed, manual, type FixPlan, type PodContext } from '../../authoring';

export function setOnNode(ctx: PodContext, names: string[]): FixPlan {
  const settings = names.map((name) => {
    const value = requestedSysctls(ctx).find((one) => isSameSysctl(one.name, name))?.value;
    return `${normaliseSysctl(name)}${value === undefined ? '' : `=${value}`}`;
  });
  const description = `Put ${listed(settings)} into /etc/sysctl.d on its nodes (on OpenShift, into a Tuned profile), and remove it from the pod`;
  return fix('node', 'Set it for the whole node instead', manual(description));
}
