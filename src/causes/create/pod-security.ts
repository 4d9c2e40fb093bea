import { CHECKS, LEVELS, failedChecks } from '../../admission/pod-security';
import { UNPRIVILEGED_USER, projectUser } from '../../facts/project';
import { isDeployer } from '../../kube/owners';
import { allContainers } from '../../kube/requests';
import type { Labels } from '../../kube/selectors';
import { minorOf } from '../../kube/version';
import { captured } from '../../messages/match';
import type { Fix } from '../../model/report';
import { editableSpec, listed, observed, type Detection, type PodContext } from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyChangePod, legacyContainerPatch, legacyResync } from '../legacy/change-pod';
import { objectionTable, objectionsIn } from './field-objections';
import { quoted, type Gate } from './gate';

const ENFORCE = 'pod-security.kubernetes.io/enforce';

interface Violations {
  level: string;
  /** Each failed check, and what is at fault. */
  rows: [string, string][];
}

const namespaceOf = ({ pod }: PodContext): string => pod.metadata.namespace ?? 'default';

function labelsOf(ctx: PodContext): Labels {
  const namespace = ctx.view.optional.get('Namespace', namespaceOf(ctx)).value;
  return namespace && (namespace.metadata.labels ?? {});
}

function violationsIn(said: string): Violations {
  const [heading = '', level = ''] = /violates PodSecurity "(\w+):[^"]{1,20}": /.exec(said) ?? [];
  const rows = said
    .slice(said.indexOf(heading) + heading.length)
    .split('), ')
    .map((entry): [string, string] => {
      const [check = '', ...detail] = entry.replace(/\)$/, '').split(' (');
      return [check, detail.join(' (')];
    });
  return { level, rows: rows.filter(([check]) => check !== 'forbidden sysctls') };
}

/** OpenShift's SCCs and mutating webhooks fill in what a template leaves out, and quota is checked after all of them. */
function derivedViolations(ctx: PodContext): Violations | undefined {
  const { pod, createError, predicted, overdue } = ctx;
  const mayBeRefused = createError ? !createError.text.includes('quota') : predicted || overdue;
  if (!mayBeRefused || pod.partial || isDeployer(pod)) return undefined;
  const labels = labelsOf(ctx);
  const label = labels?.[ENFORCE];
  if (label === undefined) return undefined;
  const level = label === 'restricted' && projectUser(ctx) !== undefined ? 'baseline' : label;
  const checks = failedChecks(pod.spec, level, minorOf(labels?.[`${ENFORCE}-version`]));
  return { level: label, rows: checks.map((check) => [check.name, listed(check.offenders(pod.spec))]) };
}

/** Only where every failed check is one that a stricter securityContext passes. */
function harden(ctx: PodContext, { rows }: Violations): Fix | undefined {
  const spec = editableSpec(ctx);
  const checks = rows.map(([name]) => CHECKS.find((check) => check.name === name));
  const asksForMore = rows.some(([, detail]) => detail.includes('must not'));
  if (asksForMore || !checks.every((check) => check?.mend && check.offenders(spec).length > 0)) return undefined;
  const changes = allContainers(spec).flatMap(({ name, securityContext: own }) => {
    const mends = checks.flatMap((check) =>
      check?.offenders(spec).includes(name) ? Object.entries(check.mend ?? {}) : [],
    );
    const securityContext = Object.fromEntries(mends);
    const hasUser = (own?.runAsUser ?? spec.securityContext?.runAsUser ?? projectUser(ctx)) !== undefined;
    if (securityContext.runAsNonRoot && !hasUser) securityContext.runAsUser = UNPRIVILEGED_USER;
    return mends.length > 0 ? [{ name, securityContext }] : [];
  });
  const user = changes.some(({ securityContext }) => securityContext.runAsUser)
    ? `, if the image can run as user ${UNPRIVILEGED_USER}`
    : '';
  return legacyChangePod(
    ctx,
    `Set the securityContext that the level asks for${user}`,
    legacyContainerPatch(ctx, changes),
  );
}

function relax(ctx: PodContext, { level, rows }: Violations): Fix {
  const isRestrictedOnly = rows.every(([name, detail]) =>
    CHECKS.some(
      (check) =>
        check.name === name && check.level === 'restricted' && !/hostPath|must not include|Unconfined/.test(detail),
    ),
  );
  const passes = level === 'restricted' && isRestrictedOnly ? 'baseline' : 'privileged';
  const namespace = { kind: 'Namespace', metadata: { name: namespaceOf(ctx) } };
  const command = ctx.cli.on('label', namespace, `${ENFORCE}=${passes}`, '--overwrite');
  const summary = `Lower the level to ${passes}, for every pod in ${namespace.metadata.name}`;
  return legacyAdvise('cluster', summary, { description: 'Label the namespace', command }, ...legacyResync(ctx));
}

function ofSecurityPolicy(ctx: PodContext, said: string): Detection | undefined {
  const { objections, sysctlsOnly } = objectionsIn(said);
  if (sysctlsOnly) return undefined;
  const account = ctx.pod.spec.serviceAccountName ?? 'default';
  return {
    summary: `No PodSecurityPolicy that its service account ${account} may use admits its pods.`,
    evidence: [...quoted(ctx, said, { repeated: objections.length > 0 }), ...objectionTable(objections)],
    fixes: [
      ...(objections.length > 0 ? [legacyAdvise('namespace', 'Remove those settings from the pod template')] : []),
      legacyAdvise('cluster', `Grant ${account} the use of a PodSecurityPolicy that allows the pod`),
    ],
  };
}

export const podSecurity: Gate = {
  code: 'create/pod-security',
  title: "The pod breaks its namespace's Pod Security level.",
  explain:
    `The ${ENFORCE} label of a namespace, or the cluster's default, sets the level. It is enforced on pods only: a ` +
    'workload is accepted with a warning, and then gets no pods. Where no refusal was seen, the finding is derived ' +
    'from the label and is only likely, since a webhook may mend the pod or the cluster may exempt it. Refusals by ' +
    'a PodSecurityPolicy, up to Kubernetes 1.24, have this code too. Forbidden sysctls are sysctl/policy.',
  details: { level: 'baseline or restricted.', checks: 'The names of the checks that the pod fails.' },
  refuses:
    /violates PodSecurity "|against any pod security policy|PodSecurityPolicy: |no providers available to validate/,
  mended(subject, said) {
    const before = LEVELS.indexOf(captured(/violates PodSecurity "(\w+):/, said) ?? '');
    const level = labelsOf(subject)?.[ENFORCE] ?? '';
    const isLower = LEVELS.includes(level) && LEVELS.indexOf(level) < before;
    const stillFails =
      level === 'baseline' && (said.includes('forbidden sysctls') || failedChecks(subject.pod.spec, level).length > 0);
    return isLower && !stillFails ? `The namespace's Pod Security level is ${level} now.` : undefined;
  },
  detect(subject, said) {
    if (said !== undefined && !said.includes('violates PodSecurity')) return ofSecurityPolicy(subject, said);
    const violations = said === undefined ? derivedViolations(subject) : violationsIn(said);
    if (!violations || violations.rows.length === 0) return undefined;
    const { level, rows } = violations;
    const name = namespaceOf(subject);
    const checks = rows.map(([check]) => check);
    const labels = labelsOf(subject);
    const unlabelled = `${name} has no ${ENFORCE} label: that level is the cluster's default, or the label was removed since.`;
    return {
      summary: `Its pods break the Pod Security level ${level}, which ${name} enforces.`,
      confidence: said === undefined ? 'likely' : 'confirmed',
      details: { level, checks },
      culprits: [{ kind: 'Namespace', name }],
      evidence: [
        ...quoted(subject, said, { repeated: true }),
        {
          source: `namespace/${name}`,
          text: `The checks of ${captured(/PodSecurity "([^"]+)"/, said ?? '') ?? level} that fail:`,
          table: { head: ['CHECK', 'AT FAULT'], rows },
        },
        ...(labels && !labels[ENFORCE] ? [observed(`namespace/${name}`, unlabelled)] : []),
      ],
      fixes: [
        harden(subject, violations) ??
          legacyAdvise('namespace', `Change the pod template so that it passes: ${listed(checks)}`),
        relax(subject, violations),
      ],
    };
  },
};
