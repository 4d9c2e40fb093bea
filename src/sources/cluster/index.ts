import { NoAnswerError, UsageError } from '../../errors';
import { isApiObject } from '../../kube/kinds';
import { DAY, parseDuration } from '../../kube/time';
import type { Query } from '../../snapshot/query';
import type { Clock, Reading, Source } from '../../snapshot/source';
import { Api } from './api';
import { Connection } from './connection';
import { failureOf } from './failures';
import { KubeletReader } from './kubelets';
import { ObjectReader } from './objects';
import type { ConnectionOptions } from './options';
import { isImpossibleName } from './paths';
import { chooseTarget } from './target';
import { Watch } from './watch';

/** @param progress is told what a long read has got so far, for the spinner */
export async function openCluster(options: ConnectionOptions, progress: (text: string) => void): Promise<Source> {
  const timeout = timeoutOf(options['request-timeout']);
  const target = chooseTarget(options);
  const connection = new Connection(target);
  await connection.logIn();
  return new LiveSource(new Api(connection, timeout), target.namespace, progress);
}

/** As in kubectl, a bare number is seconds, and 0 is the default. */
function timeoutOf(text = '0'): number | undefined {
  const timeout = parseDuration(/^\d+$/.test(text) ? `${text}s` : text);
  if (timeout === undefined || timeout < 0) {
    throw new UsageError(`--request-timeout takes a duration such as 5s or 1m, not "${text}".`);
  }
  return timeout === 0 ? undefined : Math.min(timeout, DAY);
}

function isImpossible({ kind, namespace, name }: Query): boolean {
  const names = [namespace, kind === 'PodLog' ? name?.split('/')[0] : name];
  return names.some((part) => part !== undefined && isImpossibleName(part));
}

class LiveSource implements Source {
  private readonly objects: ObjectReader;
  private readonly kubelets: KubeletReader;

  constructor(
    private readonly api: Api,
    readonly namespace: string,
    progress: (text: string) => void,
  ) {
    this.objects = new ObjectReader(api, progress);
    this.kubelets = new KubeletReader(api);
  }

  async read(query: Query): Promise<Reading> {
    if (isImpossible(query)) return { objects: [] };
    try {
      const reading = await (isApiObject(query.kind) ? this.objects : this.kubelets).read(query);
      if (query.kind === 'Pod') this.kubelets.notePods(query, reading.objects);
      return reading;
    } catch (problem) {
      if (problem instanceof NoAnswerError) throw problem;
      return { objects: [], failure: failureOf(problem, query, this.api.connection) };
    }
  }

  clock(): Clock | undefined {
    const { now } = this.api;
    return now === undefined ? undefined : { now };
  }

  watch(query: Query, changed: () => void, signal: AbortSignal): void {
    if (!isApiObject(query.kind) || query.kind === 'Secret' || query.kind === 'MachineConfig' || isImpossible(query))
      return;
    void new Watch(this.api, this.objects, query, changed, signal).run();
  }

  close(): void {
    this.api.connection.close();
  }
}
