import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../kube';
import { name, number, objectOrEmpty } from '../../kube/objects/shape';
import { keyOf, type Query } from '../../snapshot/query';
import type { ApiClient } from './http/api-client';
import { parseJson, readLines, type ResponseBody } from './http/body';
import { hasStatus, isConnectionReset, MalformedResponse, StatusError } from './http/errors';
import { parseList } from './http/list-parser';
import { envelope, type ObjectReader } from './objects';
import { collectionPath, selectorsOf } from './paths';

const POLL = 3 * SECOND;
/** Between connections, so that a proxy that ends each at once causes no busy loop. */
const PAUSE = SECOND / 2;
/** The server ends each watch after this long, so a longer silence is a dead connection. */
const TIMEOUT_SECONDS = 120;

const event = objectOrEmpty({
  type: name,
  object: objectOrEmpty({ code: number, metadata: objectOrEmpty({ resourceVersion: name }) }),
});

/** Follows one query, and calls `changed` whenever its answer may have changed. */
export class Watch {
  /** The resourceVersion up to which every change has been reported. */
  private position?: string;
  /** For a named query, the version of the object that was last reported. */
  private seen?: string;

  constructor(
    private readonly api: ApiClient,
    private readonly reader: ObjectReader,
    private readonly query: Query,
    private readonly changed: () => void,
    private readonly signal: AbortSignal,
  ) {
    const version = reader.versions.get(keyOf(query));
    // An object's own version is as a rule too old to watch from.
    if (query.name !== undefined) this.seen = version;
    else if (version) this.position = version;
  }

  /** Ends only when the signal aborts or the connection is closed. */
  async run(): Promise<void> {
    const apiVersion = this.reader.discovery.assumed(this.query.kind);
    if (apiVersion === undefined) return;
    const path = collectionPath(this.query, apiVersion);
    const signal = AbortSignal.any([this.signal, this.api.connection.closed]);
    const pause = (time: number): Promise<boolean> => sleep(time, true, { signal }).catch(() => false);
    for (let mayWatch = true; ;) {
      const error: unknown = mayWatch ? await this.follow(path).catch((thrown: unknown) => thrown) : undefined;
      if (hasStatus(error, 410)) this.position = undefined;
      if (hasStatus(error, 403, 405)) mayWatch = false;
      const mustPoll = !mayWatch || (error !== undefined && !hasStatus(error, 410) && !isConnectionReset(error));
      if (!(await pause(mustPoll ? POLL : PAUSE))) return;
      if (mustPoll) this.changed();
    }
  }

  private async follow(path: string): Promise<void> {
    const resourceVersion = (this.position ??= await this.resync(path));
    await this.api.connection.get({
      path,
      parameters: {
        ...selectorsOf(this.query),
        watch: true,
        resourceVersion,
        allowWatchBookmarks: true,
        timeoutSeconds: TIMEOUT_SECONDS,
      },
      idleTimeoutMs: (TIMEOUT_SECONDS + 10) * SECOND,
      signal: this.signal,
      read: (body) => this.readEvents(body),
    });
  }

  /** Finds the present version, and reports whatever may have happened up to it. */
  private async resync(path: string): Promise<string> {
    let current = '';
    const { metadata } = await this.api.get({
      path,
      parameters: { ...selectorsOf(this.query), limit: 1 },
      signal: this.signal,
      read: async (body) =>
        envelope(await parseList(body, ([item]) => (current ||= envelope(item).metadata.resourceVersion))),
    });
    if (!metadata.resourceVersion) throw new MalformedResponse();
    if (this.query.name === undefined || current !== this.seen) this.notify(metadata.resourceVersion);
    this.seen = current;
    return metadata.resourceVersion;
  }

  private async readEvents(body: ResponseBody): Promise<void> {
    for await (const line of readLines(body)) {
      const { type, object } = event(parseJson(line));
      if (type === 'ERROR') throw new StatusError(object.code ?? 500, {}, '');
      const version = object.metadata.resourceVersion;
      if (!version) throw new MalformedResponse();
      this.position = version;
      if (type === 'BOOKMARK') continue;
      this.seen = type === 'DELETED' ? '' : version;
      this.notify(version);
    }
  }

  private notify(version: string): void {
    // The next read must not come from a cache that has yet to see this change.
    if (this.query.name === undefined) this.reader.versions.set(keyOf(this.query), version);
    if (!this.signal.aborted) this.changed();
  }
}
