import type { IncomingHttpHeaders } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { MINUTE, SECOND, parseTime } from '../../kube/time';
import type { Connection, Request } from './connection';
import { Garbled, Refusal, Silence, isDropped, isRefusal } from './problem';

const MAX_AT_ONCE = 16;
const PATIENCE = 10 * SECOND;
/** Before 1.33 the server encodes a whole list before it sends the first byte. */
const PATIENCE_FOR_LARGE = 45 * SECOND;
/** The server itself gives up after one minute, so only a slow link needs longer. */
const DEADLINE = 10 * MINUTE;
const PAUSES = [100, 400];
const LONGEST_RETRY_AFTER = 3 * SECOND;
/** Over all reads, so that retries add little to the load of a server that is failing. */
const MAX_RETRIES_A_MINUTE = 20;

export type ApiRequest<T> = Omit<Request<T>, 'patience' | 'deadline'> & { large?: boolean };

/** Requests to the API server itself: a few at a time, with few retries. It also keeps the server's time. */
export class Api {
  private readonly limit = pLimit(MAX_AT_ONCE);
  private retries: number[] = [];
  private offset?: number;
  private lastHeard = 0;
  private stall?: { at: number; silence: Silence };

  /** @param timeout the user's `--request-timeout`, which replaces every default */
  constructor(
    readonly connection: Connection,
    readonly timeout?: number,
  ) {}

  /** In whole seconds, as a saved file holds it. Undefined until the server has answered. */
  get now(): number | undefined {
    return this.offset === undefined ? undefined : Math.floor((this.offset + performance.now()) / SECOND) * SECOND;
  }

  async get<T>(request: ApiRequest<T>): Promise<T> {
    for (let attempt = 0; ; attempt++) {
      const queued = performance.now();
      try {
        return await this.limit(() => this.attempt(request, queued));
      } catch (problem) {
        const pause = pauseAfter(problem, attempt);
        if (pause === undefined || !this.mayRetry()) throw problem;
        await sleep(pause, undefined, { signal: request.signal ?? this.connection.closed });
      }
    }
  }

  private async attempt<T>(request: ApiRequest<T>, queued: number): Promise<T> {
    // Those that queued behind a silent server would each wait as long again.
    if (this.stall && queued < this.stall.at) throw this.stall.silence;
    const sent = performance.now();
    try {
      return await this.connection.get({
        ...request,
        patience: this.timeout ?? (request.large ? PATIENCE_FOR_LARGE : PATIENCE),
        deadline: this.timeout ?? (request.large ? DEADLINE : MINUTE),
        read: (body, headers) => {
          this.hear(headers);
          return request.read(body, headers);
        },
      });
    } catch (problem) {
      if (problem instanceof Refusal && problem.status) this.hear(problem.headers);
      if (problem instanceof Silence && this.lastHeard < sent) this.stall = { at: performance.now(), silence: problem };
      throw problem;
    }
  }

  /** A Date header is rounded down and arrives late, so the greatest offset is the truest. */
  private hear({ date }: IncomingHttpHeaders): void {
    this.lastHeard = performance.now();
    const time = parseTime(date);
    if (time !== undefined) this.offset = Math.max(this.offset ?? -Infinity, time - this.lastHeard);
    this.offset ??= Date.now() - this.lastHeard;
  }

  private mayRetry(): boolean {
    const now = performance.now();
    this.retries = this.retries.filter((time) => now - time < MINUTE);
    if (this.retries.length >= MAX_RETRIES_A_MINUTE) return false;
    this.retries.push(now);
    return true;
  }
}

/** How long to wait before trying again, if that could help. */
function pauseAfter(problem: unknown, attempt: number): number | undefined {
  const pause = PAUSES[attempt];
  if (pause === undefined || problem instanceof Garbled || isDropped(problem)) return pause;
  if (!isRefusal(problem, 429, 500, 502, 503, 504)) return undefined;
  const asked = Number(problem.headers['retry-after']) * SECOND || 0;
  return asked > LONGEST_RETRY_AFTER ? undefined : Math.max(asked, pause);
}
