import { isSameSysctl, normaliseSysctl, type Sysctl } from '../../../kube';
import { editTemplate, fix, listed, manual, type FixPlan, type PodContext } from '../../authoring';
import { requestedSysctls } from './requested';

/** New values by sysctl name. `undefined` removes the sysctl. */
type Changes = ReadonlyMap<string, string | undefined>;

/** The patch replaces the list of sysctls whole, and each annotation that holds a changed one. */
export function editSysctls(ctx: PodContext, summary: string, changes: Changes): FixPlan {
  const requested = requestedSysctls(ctx);
  const changeOf = ({ name }: Sysctl) => [...changes].find(([other]) => isSameSysctl(name, other));
  const places = new Set(requested.filter(changeOf).map(({ annotation }) => annotation));
  // A paste does not show the other sysctls, which a patch of the list would drop.
  if (places.size === 0)
    return fix('namespace', summary, manual('Change spec.securityContext.sysctls in the manifest, and apply it again'));

  const keptIn = (place: string | undefined): Sysctl[] =>
    requested.flatMap((sysctl) => {
      const [, value] = changeOf(sysctl) ?? [sysctl.name, sysctl.value];
      return value !== undefined && sysctl.annotation === place ? { ...sysctl, value } : [];
    });
  const annotations = [...places]
    .filter((key) => key !== undefined)
    .map((key) => {
      const pairs = keptIn(key).map(({ name, value }) => `${name}=${value}`);
      return [key, pairs.join() || null] as const;
    });
  const sysctls = keptIn(undefined);
  return editTemplate(summary, {
    ...(annotations.length > 0 && { metadata: { annotations: Object.fromEntries(annotations) } }),
    ...(places.has(undefined) && { spec: { securityContext: { sysctls: sysctls.length > 0 ? sysctls : null } } }),
  });
}

/** @param rest the end of the summary */
export const removeSysctls = (ctx: PodContext, names: string[], rest = ', if it can run without'): FixPlan =>
  editSysctls(ctx, `Remove ${listed(names, 3)}${rest}`, new Map(names.map((name) => [name, undefined])));

export function setOnNode(ctx: PodContext, names: string[]): FixPlan {
  const settings = names.map((name) => {
    const value = requestedSysctls(ctx).find((one) => isSameSysctl(one.name, name))?.value;
    return `${normaliseSysctl(name)}${value === undefined ? '' : `=${value}`}`;
  });
  const description = `Put ${listed(settings)} into /etc/sysctl.d on its nodes (on OpenShift, into a Tuned profile), and remove it from the pod`;
  return fix('node', 'Set it for the whole node instead', manual(description));
}
