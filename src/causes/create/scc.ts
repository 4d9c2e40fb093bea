import { allContainers } from '../../kube/requests';
import { captured } from '../../messages/match';
import type { Fix } from '../../model/report';
import { editableSpec, listed, type PodContext } from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyChangePod, legacyContainerPatch, legacyResync } from '../legacy/change-pod';
import { objectionTable, objectionsIn, type Objection } from './field-objections';
import { quoted, type Gate } from './gate';

/** The settings that an SCC fills in by itself when a pod leaves them out. */
const ASSIGNED = ['runAsUser', 'fsGroup', 'supplementalGroups', 'seLinuxOptions', 'seccompProfile'];
const SETTING = /runAsUser|fsGroup|supplementalGroups|seLinuxOptions|seccomp|capabilities|privileged|host[A-Z]\w+/;

function settingOf({ field, problem }: Objection): string {
  const setting = SETTING.exec(`${field} ${problem}`)?.[0] ?? field.slice(field.lastIndexOf('.') + 1);
  return setting === 'seccomp' ? 'seccompProfile' : setting;
}

function leaveToOpenShift(ctx: PodContext, settings: string[]): Fix | undefined {
  if (!settings.every((setting) => ASSIGNED.includes(setting))) return undefined;
  const spec = editableSpec(ctx);
  const removal = (names: string[]): Record<string, null> => Object.fromEntries(names.map((name) => [name, null]));
  const ofContainers = settings.filter((setting) => !/Group/.test(setting));
  const changes = allContainers(spec)
    .filter(({ securityContext }) => securityContext && ofContainers.length > 0)
    .map(({ name }) => ({ name, securityContext: removal(ofContainers) }));
  if (!spec.securityContext && changes.length === 0) return undefined;
  const patch = { spec: { ...legacyContainerPatch(ctx, changes).spec, securityContext: removal(settings) } };
  return legacyChangePod(ctx, `Remove ${listed(settings)}, and let OpenShift choose`, patch);
}

/** The narrowest stock SCC that allows all of it. `anyuid` allows no seccomp profile, and the `-v2` ones came with 4.11. */
function sccFor({ pod }: PodContext, objections: Objection[], said: string): string | undefined {
  const settings = objections.map(settingOf);
  const within = (pattern: RegExp): boolean => settings.every((setting) => pattern.test(setting));
  const v2 = said.includes('-v2') ? '-v2' : '';
  const isRoot = objections.some(
    ({ field, problem }) => field.endsWith('runAsUser') && problem.startsWith('Invalid value: 0:'),
  );
  const hasSeccomp = [pod.spec, ...allContainers(pod.spec)].some(
    ({ securityContext }) => securityContext?.seccompProfile,
  );
  if (within(/^(runAsUser|fsGroup|supplementalGroups|seccompProfile)$/)) {
    if (!isRoot && (v2 || !settings.includes('seccompProfile'))) return `nonroot${v2}`;
    return hasSeccomp || settings.includes('seccompProfile') ? undefined : 'anyuid';
  }
  if (within(/^host(Network|Ports?)$/)) return `hostnetwork${v2}`;
  return settings.includes('privileged') ? 'privileged' : undefined;
}

function grant(ctx: PodContext, name: string | undefined): Fix {
  const { serviceAccountName: account = 'default' } = ctx.pod.spec;
  const { namespace = 'default' } = ctx.pod.metadata;
  if (!name) return legacyAdvise('cluster', `Let the service account ${account} use an SCC that allows this`);
  const role = [`--clusterrole=system:openshift:scc:${name}`, `--serviceaccount=${namespace}:${account}`];
  const words =
    ctx.cli.tool === 'oc'
      ? ['adm', 'policy', 'add-scc-to-user', name, '-z', account]
      : ['create', 'rolebinding', `scc-${name}-${account}`, ...role];
  const step = { description: 'Grant the SCC', command: ctx.cli.command(...words, '-n', namespace) };
  return legacyAdvise('cluster', `Let the service account ${account} use the SCC ${name}`, step, ...legacyResync(ctx));
}

export const scc: Gate = {
  code: 'create/scc',
  title: "None of OpenShift's security context constraints admits the pod.",
  explain:
    'OpenShift tries every SCC that the service account may use, and lists what each had against the pod. Most of ' +
    'that list only says `not usable by user or serviceaccount` and is left out here. A fixed runAsUser or fsGroup ' +
    'is the usual fault: without them OpenShift assigns IDs from the range of the project. A dry run by an ' +
    "administrator can pass where the controller fails, since the requester's own SCCs count too.",
  details: { fields: 'The fields that the usable SCCs object to.' },
  refuses: /against any security context constraint|required SCC "/,
  detect(subject, said) {
    if (said === undefined) return undefined;
    const { objections, sysctlsOnly } = objectionsIn(said);
    if (sysctlsOnly) return undefined;
    const settings = [...new Set(objections.map(settingOf))];
    const required = captured(/required SCC "([^"]+)"/, said);
    const unusable = required
      ? `The SCC ${required}, which its pods require, cannot be found.`
      : 'Its service account may use no SCC that applies to its pods.';
    const own = required
      ? legacyChangePod(subject, 'Stop requiring it', {
          metadata: { annotations: { 'openshift.io/required-scc': null } },
        })
      : undefined;
    const removal = (): Fix =>
      leaveToOpenShift(subject, settings) ??
      legacyAdvise('namespace', `Remove ${listed(settings)} from the pod template`);
    return {
      summary: settings.length > 0 ? `No SCC that it may use allows its ${listed(settings)}.` : unusable,
      details: { fields: objections.map(({ field }) => field) },
      evidence: [...quoted(subject, said, { repeated: objections.length > 0 }), ...objectionTable(objections)],
      fixes:
        settings.length > 0
          ? [removal(), grant(subject, sccFor(subject, objections, said))]
          : [own ?? grant(subject, undefined)],
    };
  },
};
