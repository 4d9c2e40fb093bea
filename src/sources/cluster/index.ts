import type { KubeConfig } from '@kubernetes/client-node';
import { NoAnswerError, UsageError } from '../../errors';
import { DAY, isApiObject, parseDuration } from '../../kube';
import type { Query } from '../../snapshot/query';
import type { Clock, Reading, Source } from '../../snapshot/source';
import { failureOf } from './failures';
import type { ConnectionFlags } from './flags';
import { ApiClient } from './http/api-client';
import { Connection } from './http/connection';
import { KubeletReader } from './kubelets';
import { ObjectReader } from './objects';
import { isImpossibleName } from './paths';
import { chooseTarget, targetOfKubeConfig } from './target';
import { Watch } from './watch';

/**
 * @param progress is called with how far a long read has got
 * @param kubeConfig a library caller's, which takes the place of the kubeconfig files
 */
export async function openCluster(
  flags: ConnectionFlags,
  progress: (text: string) => void = () => undefined,
  kubeConfig?: KubeConfig,
): Promise<Source> {
  const timeout = timeoutOf(flags['request-timeout']);
  const target = kubeConfig ? targetOfKubeConfig(kubeConfig, flags) : chooseTarget(flags);
  const connection = new Connection(target);
  await connection.logIn();
  return new ClusterSource(new ApiClient(connection, timeout), target.namespace, progress);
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

class ClusterSource implements Source {
  private readonly objects: ObjectReader;
  private readonly kubelets: KubeletReader;

  constructor(
    private readonly api: ApiClient,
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
    } catch (error) {
      if (error instanceof NoAnswerError) throw error;
      return { objects: [], failure: failureOf(error, query, this.api.connection) };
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
