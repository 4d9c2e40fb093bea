import awaitingRetry from '../causes/workload/awaiting-retry';
import unexplained from '../causes/unexplained';
import { CAUSES } from '../causes/catalogue';
import type { Cause } from '../causes/cause';
import overcommitted from '../causes/node/overcommitted';
import { explainCreateError, explainNothing } from '../causes/unexplained';
import { explainBackOff } from '../causes/workload/awaiting-retry';
import { messageOf } from '../errors';
import { nodeFitsOf } from '../evidence/node-table';
import { anyCurrentError } from '../facts/any-error';
import type { PodContext } from '../facts/context';
import { eventText } from '../kube/events';
import { isBefore } from '../kube/stages';
import { formatTime } from '../kube/time';
import { refTo } from '../model/refs';
import type { Diagnosis } from '../model/report';
import { toCandidate, toFinding } from './findings';
import { awaitsRetry, currentFinding, rank, type Candidate } from './rank';

/** One check that throws must not cost the user the others. */
function guarded<T>({ view }: PodContext, check: string, run: () => T): T | undefined {
  try {
    return run();
  } catch (error) {
    view.note({ resource: check, reason: 'unreadable', message: `The check for ${check} failed: ${messageOf(error)}` });
    return undefined;
  }
}

function isAsked({ stage: own, until = own }: Cause, { stage }: PodContext): boolean {
  return until === 'started' || (until !== undefined && stage !== undefined && !isBefore(until, stage));
}

/** Puts the pod to every cause. The finding of a controller that only backs off is made here, from theirs. */
function detect(ctx: PodContext): { ranked: Candidate[]; isErrorExplained: boolean } {
  const { createError, overdue } = ctx;
  const results = CAUSES.filter((cause) => isAsked(cause, ctx)).flatMap((cause) =>
    [guarded(ctx, cause.code, () => cause.detect?.(ctx)) ?? []]
      .flat()
      .map((result) => (result.state === 'resolved' ? result : toCandidate(cause, result, overdue))),
  );
  const change = results.find(({ state }) => state === 'resolved')?.summary;
  const found = results.filter((result) => result.state !== 'resolved');
  const ranked = rank(found, change && createError?.text);
  const isErrorExplained = change !== undefined || ranked.some(({ explains }) => explains?.text === createError?.text);
  if (!createError || change === undefined || !awaitsRetry(ranked)) return { ranked, isErrorExplained };
  return {
    ranked: rank([toCandidate(awaitingRetry, explainBackOff(ctx, createError, change)), ...ranked]),
    isErrorExplained,
  };
}

export function diagnosePod(ctx: PodContext): Diagnosis {
  const { pod, view, since, stage, cli } = ctx;
  const { ranked, isErrorExplained } = detect(ctx);
  const findings = ranked.map((candidate) => toFinding(candidate.code, candidate, ctx, cli));
  const current = currentFinding(ranked, ctx);

  // A StatefulSet deletes each rejected pod, so the kubelet's rejection is why there is none.
  const isInLoop = !ctx.exists && ranked.some((found) => found.severity === 'blocker' && found.stage === 'admission');
  if (stage && !current && !ctx.predicted && ((ctx.overdue && !isInLoop) || anyCurrentError(ctx))) {
    findings.unshift(toFinding(unexplained.code, explainNothing(ctx), ctx, cli));
    const node = ctx.exists && ctx.node ? view.get('Node', ctx.node).value : undefined;
    const crowding = node && overcommitted.detectOnNode?.({ ...ctx, node });
    if (crowding) findings.push(toFinding(overcommitted.code, crowding, ctx, cli));
  } else if (ctx.createError && !isErrorExplained) {
    // What was derived may be true, but fixing it will not satisfy the API server.
    const blockers = findings.filter(({ severity }) => severity === 'blocker');
    const finding = toFinding(unexplained.code, explainCreateError(ctx, ctx.createError), ctx, cli);
    findings.splice(blockers.length, 0, finding);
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
    nodes: stage === 'scheduling' || ctx.predicted ? guarded(ctx, 'scheduling', () => nodeFitsOf(ctx)) : undefined,
    gaps: view.gaps,
  };
}
