import { CHECKS, ENFORCE, enforcedPolicy, failedChecks, LEVELS } from '../../admission/pod-security';
import { projectUser, UNPRIVILEGED_USER } from '../../facts/project';
import { rejectionBy, type Rejection } from '../../facts/rejection';
import { lowerPodSecurity } from '../../fixes/pod-security';
import { allContainers, isDeployer } from '../../kube';
import {
  defineCause,
  editableSpec,
  editContainers,
  fix,
  listed,
  observed,
  quoteIfAny,
  resolved,
  secondary,
} from '../authoring';
import type { Detection, FixPlan, PodContext } from '../authoring';
import { fieldErrorEvidence, fieldErrorsIn } from './shared/field-errors';

type Violation = [check: string, detail: string];

const reportedViolations = (checks: string): Violation[] =>
  checks.split('), ').flatMap((entry): Violation[] => {
    const [check = '', ...detail] = entry.replace(/\)$/, '').split(' (');
    return check === 'forbidden sysctls' ? [] : [[check, detail.join(' (')]];
  });

/** OpenShift's SCCs and mutating webhooks fill in what a template leaves out. */
function derivedViolations(ctx: PodContext, level: string, minor?: number): Violation[] {
  const { spec } = ctx.pod;
  const checked = level === 'restricted' && projectUser(ctx) !== undefined ? 'baseline' : level;
  return failedChecks(spec, checked, minor).map((check) => [check.name, listed(check.offenders(spec))]);
}

/** Quota is checked last, so a pod that it rejects has passed. */
const mayBeRejected = ({ pod, createError, predicted, overdue }: PodContext): boolean =>
  (createError ? !createError.text.includes('quota') : predicted || overdue) && !pod.partial && !isDeployer(pod);

const passesNow = ({ pod }: PodContext, { line, groups }: Rejection, level: string): boolean =>
  LEVELS.slice(0, LEVELS.indexOf(groups.level ?? '')).includes(level) &&
  (level === 'privileged' || (!line.includes('forbidden sysctls') && failedChecks(pod.spec, level).length === 0));

/** Only where every failed check is one that a stricter securityContext passes. */
function harden(ctx: PodContext, violations: Violation[]): FixPlan | undefined {
  const spec = editableSpec(ctx);
  const checks = violations.flatMap(([name, detail]) =>
    CHECKS.filter((check) => check.name === name && check.passedBy && !detail.includes('must not')),
  );
  if (checks.filter((check) => check.offenders(spec).length > 0).length < violations.length) return undefined;
  const changes = allContainers(spec).flatMap(({ name, securityContext: own }) => {
    const settings = checks.flatMap((check) => (check.offenders(spec).includes(name) && check.passedBy) || []);
    const securityContext = settings.reduce((all, setting) => ({ ...all, ...setting }), {});
    const hasUser = (own?.runAsUser ?? spec.securityContext?.runAsUser ?? projectUser(ctx)) !== undefined;
    if (securityContext.runAsNonRoot && !hasUser) securityContext.runAsUser = UNPRIVILEGED_USER;
    return settings.length > 0 ? [{ name, securityContext }] : [];
  });
  const setsUser = changes.some(({ securityContext }) => securityContext.runAsUser);
  const condition = setsUser ? `, if the image can run as user ${UNPRIVILEGED_USER}` : '';
  return editContainers(ctx, `Set the securityContext that the level asks for${condition}`, changes);
}

const passesBaseline = ([name, detail]: Violation): boolean =>
  CHECKS.some((check) => check.name === name && check.level === 'restricted') &&
  !/hostPath|must not include|Unconfined/.test(detail);

function explainPodSecurityPolicy({ pod }: PodContext, rejection: Rejection): Detection | undefined {
  const errors = fieldErrorsIn(rejection);
  if (!errors) return undefined;
  const account = pod.spec.serviceAccountName ?? 'default';
  return {
    summary: `No PodSecurityPolicy that its service account ${account} may use admits its pods.`,
    explains: rejection,
    evidence: fieldErrorEvidence(rejection, errors),
    fixes: [
      ...(errors.length > 0 ? [fix('namespace', 'Remove those settings from the pod template')] : []),
      fix('cluster', `Grant ${account} the use of a PodSecurityPolicy that allows the pod`),
    ],
  };
}

export default defineCause({
  code: 'create/pod-security',
  title: "The pod breaks its namespace's Pod Security level.",
  explain:
    `The ${ENFORCE} label of a namespace, or the cluster's default, sets the level. It is enforced on pods only: a ` +
    'workload is accepted with a warning, and then gets no pods. Where no refusal was seen, the finding is derived ' +
    'from the label and is only likely, since a webhook may mend the pod or the cluster may exempt it. Refusals by ' +
    'a PodSecurityPolicy, up to Kubernetes 1.24, have this code too. Forbidden sysctls are sysctl/policy.',
  details: { level: 'baseline or restricted.', checks: 'The names of the checks that the pod fails.' },
  stage: 'creation',
  detect(ctx) {
    const { view, namespace: name } = ctx;
    const rejection = rejectionBy(ctx, 'create/pod-security');
    if (rejection && !rejection.groups.level) return explainPodSecurityPolicy(ctx, rejection);
    if (!rejection && !mayBeRejected(ctx)) return undefined;
    const namespace = view.optional.get('Namespace', name).value;
    const enforced = enforcedPolicy(namespace?.metadata.labels);
    if (rejection && enforced.level && passesNow(ctx, rejection, enforced.level))
      return resolved(`The namespace's Pod Security level is ${enforced.level} now.`);

    const { level = enforced.level ?? '', policy = level, checks: reported = '' } = rejection?.groups ?? {};
    const rows = rejection ? reportedViolations(reported) : derivedViolations(ctx, level, enforced.minor);
    if (rows.length === 0) return undefined;
    const checks = rows.map(([check]) => check);
    const table = { head: ['CHECK', 'AT FAULT'], rows };
    const unlabelled = `${name} has no ${ENFORCE} label: that level is the cluster's default, or the label was removed since.`;
    const lower = level === 'restricted' && rows.every(passesBaseline) ? 'baseline' : 'privileged';
    return {
      summary: `Its pods break the Pod Security level ${level}, which ${name} enforces.`,
      explains: rejection,
      confidence: rejection ? 'confirmed' : 'likely',
      details: { level, checks },
      culprits: [{ kind: 'Namespace', name }],
      evidence: [
        ...quoteIfAny(rejection).map(secondary),
        { source: `namespace/${name}`, text: `The checks of ${policy} that fail:`, table },
        ...(namespace && !enforced.level ? [observed(`namespace/${name}`, unlabelled)] : []),
      ],
      fixes: [
        harden(ctx, rows) ?? fix('namespace', `Change the pod template so that it passes: ${listed(checks)}`),
        lowerPodSecurity(`Lower the level to ${lower}, for every pod in ${name}`, name, lower),
      ],
    };
  },
});
