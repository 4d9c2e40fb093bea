import { CAUSES } from '../causes/catalogue';
import { toFinding, type Cause, type Detection } from '../causes/cause';
import { judgeNodes } from '../causes/scheduling';
import { explainNothing, reportedError } from '../causes/unexplained';
import { messageOf } from '../errors';
import type { PodContext } from '../facts/context';
import { eventText } from '../kube/events';
import { isBefore, mayBeAt } from '../kube/stages';
import { formatTime } from '../kube/time';
import { refTo } from '../model/refs';
import { STAGES, type Diagnosis, type Finding, type Stage } from '../model/report';

interface Hit extends Detection {
  cause: Cause;
  stage: Stage;
  severity: Finding['severity'];
}

const SEVERITIES: Finding['severity'][] = ['blocker', 'warning', 'note'];

/** Puts a case to every cause, and ranks what they find. */
export function diagnosePod(ctx: PodContext): Diagnosis {
  const { pod, view, since, stage } = ctx;
  const hits = ranked(CAUSES.filter((cause) => applies(cause, ctx)).flatMap((cause) => ask(cause, ctx)));
  const findings = hits.map((hit) => toFinding(hit.cause.code, hit));
  const current = hits.find((hit) => (hit.severity === 'blocker' || hit.transient) && isHere(ctx, hit.stage));
  // A StatefulSet deletes each refused pod, so the kubelet's refusal is why there is none.
  const isInLoop = !ctx.exists && hits.some((hit) => hit.severity === 'blocker' && hit.stage === 'admission');
  if (stage && !current && !ctx.predicted && ((ctx.overdue && !isInLoop) || reportedError(ctx))) {
    const [nothing, ...asides] = explainNothing(ctx);
    findings.unshift(nothing);
    findings.push(...asides);
  }
  if (stage && !current && pod.partial && ctx.exists) {
    const message = `The input does not show all of the pod; add the output of "${ctx.cli.on('get', pod, '-o', 'yaml')}".`;
    view.note({ resource: 'pods', reason: 'not-collected', message });
  }
  const stuck = findings.some(({ severity }) => severity === 'blocker');
  const last = ctx.events.at(-1);
  return {
    subject: refTo(pod),
    verdict: stage === undefined ? 'started' : stuck ? 'stuck' : 'starting',
    stage: current?.stage ?? stage,
    since: since === undefined ? undefined : formatTime(since),
    node: pod.spec.nodeName,
    activity: stage && !stuck && last ? eventText(last) : undefined,
    predicted: ctx.predicted || undefined,
    findings,
    nodes: stage === 'scheduling' || ctx.predicted ? guarded(ctx, 'scheduling', () => judgeNodes(ctx)) : undefined,
    gaps: view.gaps,
  };
}

const isHere = (ctx: PodContext, stage: Stage): boolean => ctx.predicted || mayBeAt(ctx, stage);

const applies = (cause: Cause, { stage }: PodContext): boolean =>
  stage === undefined ? (cause.afterStart ?? false) : !isBefore(cause.stage, stage);

function ask(cause: Cause, ctx: PodContext): Hit[] {
  return [guarded(ctx, cause.code, () => cause.detect(ctx)) ?? []].flat().map((detection) => ({
    ...detection,
    cause,
    stage: detection.stage ?? cause.stage,
    severity: detection.transient && !ctx.overdue ? 'note' : (detection.severity ?? 'blocker'),
  }));
}

/** One check that throws must not cost the user the others. */
function guarded<T>({ view }: PodContext, check: string, run: () => T): T | undefined {
  try {
    return run();
  } catch (error) {
    view.note({ resource: check, reason: 'unreadable', message: `The check for ${check} failed: ${messageOf(error)}` });
    return undefined;
  }
}

function ranked(hits: Hit[]): Hit[] {
  const roots = hits.filter(({ cause, severity }) => !cause.fallback && severity === 'blocker');
  return hits
    .filter(({ guess, stage }) => !guess || !roots.some((root) => !root.guess && !isBefore(stage, root.stage)))
    .filter(({ cause, stage }) => !cause.fallback || !roots.some((root) => root.stage === stage))
    .sort(
      (a, b) =>
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
        STAGES.indexOf(a.stage) - STAGES.indexOf(b.stage) ||
        (a.rank ?? 0) - (b.rank ?? 0),
    );
}
