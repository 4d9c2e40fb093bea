import { setTimeout as sleep } from 'node:timers/promises';
import type { Result } from '../index';
import { SECOND } from '../kube';
import type { Diagnosis } from '../model/report';
import type { Source } from '../snapshot/source';
import { watchedSource } from '../snapshot/watched';

/** Time alone changes a verdict, and a kubelet's statistics cannot be watched. */
const POLL = 5 * SECOND;
/** Changes come in bursts, and a storm of refused pods must not turn into a storm of reads. */
const DEBOUNCE = SECOND / 2;

/** What must differ for a report to be worth printing again. Ages and the names of replaced pods always do. */
const changeKey = ({ report, unanswered }: Result<Diagnosis>): string =>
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

const hasStarted = ({ report, unanswered }: Result<Diagnosis>): boolean =>
  unanswered.length === 0 &&
  report.items.every(
    ({ verdict, replicas }) =>
      verdict === 'idle' || (verdict === 'started' && (!replicas || replicas.started >= replicas.wanted)),
  );

/** Asks again whenever the cluster changes, until everything has started or the time is up. */
export async function watchDiagnosis(
  cluster: Source,
  ask: (source: Source) => Promise<Result<Diagnosis>>,
  onChange: (result: Result<Diagnosis>) => unknown,
  timeout: number,
): Promise<Result<Diagnosis> & { started: boolean }> {
  const deadline = performance.now() + timeout;
  let wake = new AbortController();
  const source = watchedSource(cluster, () => wake.abort());
  let [reported, polled] = ['', performance.now()];
  try {
    for (;;) {
      wake = new AbortController();
      const began = performance.now();
      const result = await ask(source);
      // Later on, a missing subject may be a pod that is being recreated, or a server that will be back.
      const cannotAnswer = reported === '' && result.unanswered.length > 0 && !result.blocked;
      if (changeKey(result) !== reported) await onChange(result);
      reported = changeKey(result);
      const [now, started] = [performance.now(), hasStarted(result)];
      if (cannotAnswer || started || now >= deadline) return { ...result, started };
      await sleep(Math.min(Math.max(DEBOUNCE, now - began), deadline - now));
      const untilPoll = Math.max(0, Math.min(polled + POLL, deadline) - performance.now());
      await sleep(untilPoll, undefined, { signal: wake.signal }).catch(() => undefined);
      const isPoll = performance.now() >= polled + POLL;
      if (isPoll) polled = performance.now();
      source.nextTurn(isPoll);
    }
  } finally {
    source.close();
  }
}
