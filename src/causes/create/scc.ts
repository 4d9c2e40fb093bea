import { rejectionBy } from '../../facts/rejection';
import { containerPatch } from '../../fixes/containers';
import { allContainers } from '../../kube';
import { defineCause, editableSpec, editTemplate, fix, listed, retryCreate } from '../authoring';
import type { FixPlan, PodContext } from '../authoring';
import { fieldErrorEvidence, fieldErrorsIn, type FieldError } from './shared/field-errors';

/** The settings that an SCC fills in by itself when a pod leaves them out. */
const ASSIGNED = ['runAsUser', 'fsGroup', 'supplementalGroups', 'seLinuxOptions', 'seccompProfile'];
const SETTING = /runAsUser|fsGroup|supplementalGroups|seLinuxOptions|seccomp|capabilities|privileged|host[A-Z]\w+/;
const POD_LEVEL_ONLY = ['fsGroup', 'supplementalGroups'];

function settingOf({ field, problem }: FieldError): string {
  const setting = SETTING.exec(`${field} ${problem}`)?.[0] ?? field.slice(field.lastIndexOf('.') + 1);
  return setting === 'seccomp' ? 'seccompProfile' : setting;
}

function leaveToOpenShift(ctx: PodContext, settings: string[]): FixPlan | undefined {
  if (!settings.every((setting) => ASSIGNED.includes(setting))) return undefined;
  const spec = editableSpec(ctx);
  const removal = (names: string[]): Record<string, null> => Object.fromEntries(names.map((name) => [name, null]));
  const ofContainers = settings.filter((setting) => !POD_LEVEL_ONLY.includes(setting));
  const changes = allContainers(spec)
    .filter(({ securityContext }) => securityContext && ofContainers.length > 0)
    .map(({ name }) => ({ name, securityContext: removal(ofContainers) }));
  if (!spec.securityContext && changes.length === 0) return undefined;
  const patch = { spec: { ...containerPatch(ctx, changes).spec, securityContext: removal(settings) } };
  return editTemplate(`Remove ${listed(settings)}, and let OpenShift choose`, patch);
}

/** The narrowest stock SCC that allows all of it. `anyuid` allows no seccomp profile, and the `-v2` ones came with 4.11. */
function sccFor({ pod }: PodContext, errors: FieldError[], message: string): string | undefined {
  const settings = errors.map(settingOf);
  const within = (pattern: RegExp): boolean => settings.every((setting) => pattern.test(setting));
  const v2 = message.includes('-v2') ? '-v2' : '';
  const isRoot = errors.some((one) => one.field.endsWith('runAsUser') && one.problem.startsWith('Invalid value: 0:'));
  const hasSeccomp = [pod.spec, ...allContainers(pod.spec)].some((one) => one.securityContext?.seccompProfile);
  if (within(/^(runAsUser|fsGroup|supplementalGroups|seccompProfile)$/)) {
    if (!isRoot && (v2 || !settings.includes('seccompProfile'))) return `nonroot${v2}`;
    return hasSeccomp || settings.includes('seccompProfile') ? undefined : 'anyuid';
  }
  if (within(/^host(Network|Ports?)$/)) return `hostnetwork${v2}`;
  return settings.includes('privileged') ? 'privileged' : undefined;
}

function grant({ pod, namespace }: PodContext, scc?: string): FixPlan {
  const name = pod.spec.serviceAccountName ?? 'default';
  if (!scc) return fix('cluster', `Let the service account ${name} use an SCC that allows this`);
  const account = { kind: 'ServiceAccount', namespace, name };
  const summary = `Let the service account ${name} use the SCC ${scc}`;
  return fix('cluster', summary, { do: 'grantScc', description: 'Grant the SCC', scc, account }, retryCreate);
}

export default defineCause({
  code: 'create/scc',
  title: "None of OpenShift's security context constraints admits the pod.",
  explain:
    'OpenShift lists what each SCC has against the pod. Those that are `not usable by user or serviceaccount` are ' +
    'left out here. The usual fault is a fixed runAsUser or fsGroup: without them OpenShift assigns IDs from the ' +
    "project's range. An administrator's dry run can pass, since the requester's own SCCs count too.",
  details: { fields: 'The fields that the usable SCCs object to.' },
  stage: 'creation',
  detect(ctx, code) {
    const rejection = rejectionBy(ctx, code);
    const errors = rejection && fieldErrorsIn(rejection);
    if (!rejection || !errors) return undefined;
    const details = { fields: errors.map(({ field }) => field) };
    const common = { explains: rejection, details, evidence: fieldErrorEvidence(rejection, errors) };
    const settings = [...new Set(errors.map(settingOf))];
    if (settings.length > 0) {
      const removal =
        leaveToOpenShift(ctx, settings) ?? fix('namespace', `Remove ${listed(settings)} from the pod template`);
      const fixes = [removal, grant(ctx, sccFor(ctx, errors, rejection.line))];
      return { ...common, summary: `No SCC that it may use allows its ${listed(settings)}.`, fixes };
    }
    const { required } = rejection.groups;
    const summary = required
      ? `The SCC ${required}, which its pods require, cannot be found.`
      : 'Its service account may use no SCC that applies to its pods.';
    const patch = { metadata: { annotations: { 'openshift.io/required-scc': null } } };
    return { ...common, summary, fixes: [required ? editTemplate('Stop requiring it', patch) : grant(ctx)] };
  },
});
