import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer } from '../diagnose/question';
import { SECOND } from '../kube/time';
import type { Diagnosis } from '../model/report';
import { Snapshot } from '../snapshot/snapshot';
import { WatchedSource } from '../snapshot/watched';
import type { Plan, Session } from './session';

/** Time alone changes a verdict, and a kubelet's statistics cannot be watched. */
const POLL = 5 * SECOND;
/** Changes come in bursts, and a storm of refused pods must not turn into a storm of reads. */
const SETTLE = SECOND / 2;

/** What must differ for a report to be worth printing again. Ages and the names of replaced pods always do. */
const gistOf = ({ report, unanswered }: Answer<Diagnosis>): string =>
  JSON.stringify([
    unanswered,
    report.items.map(({ subject, verdict, stage, replicas, findings }) => [
      subject,
      verdict,
      verdict === 'stuck' && stage,
      replicas?.started,
      findings.map(({ code }) => code),
    ]),
  ]);

const hasSettled = ({ report, unanswered }: Answer<Diagnosis>): boolean =>
  unanswered.length === 0 &&
  report.items.every(
    ({ verdict, replicas }) =>
      verdict === 'idle' || (verdict === 'started' && (!replicas || replicas.started >= replicas.wanted)),
  );

/** Prints the diagnosis whenever it changes, until everything has started or the time is up. Returns the exit code. */
export async function watch(session: Session, plan: Plan<Diagnosis>, timeout: number): Promise<number> {
  const deadline = performance.now() + timeout;
  let wake = new AbortController();
  const source = new WatchedSource(session.source, () => wake.abort());
  let [printed, polled] = ['', performance.now()];
  try {
    for (;;) {
      wake = new AbortController();
      const [snapshot, began] = [new Snapshot(), performance.now()];
      const answer = await session.answer(plan, snapshot, source);
      // Later on, a missing subject may be a pod that is being recreated, or a server that will be back.
      const isHopeless = printed === '' && answer.unanswered.length > 0 && !answer.blocked;
      if (gistOf(answer) !== printed) session.print(plan, answer, snapshot, printed !== '');
      printed = gistOf(answer);
      const now = performance.now();
      if (isHopeless || hasSettled(answer) || now >= deadline) {
        await session.save(snapshot);
        return hasSettled(answer) ? 0 : answer.report.items.length > 0 ? 1 : 3;
      }
      await sleep(Math.min(Math.max(SETTLE, now - began), deadline - now));
      await sleep(Math.max(0, Math.min(polled + POLL, deadline) - performance.now()), undefined, {
        signal: wake.signal,
      }).catch(() => undefined);
      const isPoll = performance.now() >= polled + POLL;
      if (isPoll) polled = performance.now();
      source.nextTurn(isPoll);
    }
  } finally {
    source.close();
  }
}
