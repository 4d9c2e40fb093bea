import { setMaxListeners } from 'node:events';
import type http from 'node:http';
import { MINUTE } from '../../kube/time';
import { decoded, readText, type Body } from './body';
import { impersonationHeaders, obtainCredentials, type Credentials } from './credentials';
import { escaped } from './paths';
import { Refusal, Silence, isRefusal } from './problem';
import { proxyFor } from './proxy';
import { responseTo, routeTo, type Route } from './route';
import type { Target } from './target';

export interface Request<T> {
  /** Already escaped. */
  path: string;
  parameters?: Record<string, string | number | boolean | undefined>;
  accept?: string;
  /** How long the server may stay silent, before its reply or within it. */
  patience: number;
  /** The longest that the whole reply may take. */
  deadline?: number;
  signal?: AbortSignal;
  /** Reads a successful reply. */
  read(body: Body, headers: http.IncomingHttpHeaders): Promise<T>;
}

type Login = Credentials & { route: Route; obtained: number };

/** The only code that talks to the API server. It sends GET requests alone, and never follows a redirect. */
export class Connection {
  /** For messages: without any user name or password. */
  readonly address: string;
  readonly proxy?: URL;
  private readonly prefix: string;
  private readonly headers: http.OutgoingHttpHeaders;
  private readonly closing = new AbortController();
  private login?: Login;
  private loggingIn?: Promise<Login>;

  constructor(private readonly target: Target) {
    const { server, cluster, user } = target;
    setMaxListeners(0, this.closed);
    this.prefix = server.pathname.replace(/\/$/, '');
    this.address = server.origin + this.prefix;
    this.proxy = proxyFor(server, cluster['proxy-url']);
    this.headers = {
      'User-Agent': 'oc-why-pending',
      ...(!cluster['disable-compression'] && { 'Accept-Encoding': 'gzip' }),
      ...impersonationHeaders(user),
    };
  }

  get closed(): AbortSignal {
    return this.closing.signal;
  }

  /** Obtains credentials once, however many requests wait for them, and again only when they expire. */
  async logIn(): Promise<Login> {
    const { login } = this;
    if (login && (isFresh(login) || Date.now() < (login.expires ?? Infinity))) return login;
    this.loggingIn ??= this.renew().finally(() => (this.loggingIn = undefined));
    return this.loggingIn;
  }

  async get<T>(request: Request<T>): Promise<T> {
    const login = await this.logIn();
    try {
      return await this.exchange(request, login);
    } catch (problem) {
      if (!isRefusal(problem, 401) || isFresh(login)) throw problem;
      // In a long watch, credentials may run out without having said when they would.
      login.expires = 0;
      return this.exchange(request, await this.logIn());
    }
  }

  /** A server or a proxy may echo a request's headers in its error. */
  redact(text: string): string {
    const secret = this.login?.authorization?.replace(/^\w+ /, '');
    return secret ? text.replaceAll(secret, '…') : text;
  }

  close(): void {
    this.closing.abort();
  }

  private async renew(): Promise<Login> {
    const { server, cluster } = this.target;
    const credentials = await obtainCredentials(this.target);
    const known = this.login?.cert === credentials.cert ? this.login?.route : undefined;
    const route = known ?? (await routeTo(server, cluster, credentials, this.closed));
    this.login = { ...credentials, route, obtained: Date.now() };
    return this.login;
  }

  private async exchange<T>(request: Request<T>, login: Login): Promise<T> {
    const { patience, deadline, signal } = request;
    const signals = signal ? [this.closed, signal] : [this.closed];
    for (const one of signals) one.throwIfAborted();
    const outgoing = this.send(request, login);
    // Destroying a request does not end it while a proxy's tunnel is still being made, so this races with it.
    let stop: (reason: Error) => void;
    const stopped = new Promise<never>((_, reject) => (stop = reject));
    const giveUpAfter = (wait: number): NodeJS.Timeout => setTimeout(() => stop(new Silence(wait)), wait);
    const abort = (): void => stop(new Error('aborted'));
    const idle = giveUpAfter(patience);
    const overall = deadline === undefined ? undefined : giveUpAfter(deadline);
    for (const one of signals) one.addEventListener('abort', abort);
    try {
      return await Promise.race([stopped, receive(outgoing, request, idle)]);
    } catch (problem) {
      if (!(problem instanceof Refusal)) outgoing.destroy();
      throw problem;
    } finally {
      clearTimeout(idle);
      clearTimeout(overall);
      for (const one of signals) one.removeEventListener('abort', abort);
    }
  }

  private send(
    { path, parameters = {}, accept }: Request<unknown>,
    { route, authorization }: Login,
  ): http.ClientRequest {
    const search = Object.entries(parameters)
      .flatMap(([key, value]) => (value === undefined || value === '' ? [] : `${key}=${escaped(String(value))}`))
      .join('&');
    const headers = { ...this.headers, Accept: accept ?? 'application/json', ...(authorization && { authorization }) };
    return route.request('GET', `${this.prefix}${path}${search && `?${search}`}`, headers).end();
  }
}

/** A plugin whose credentials are refused, or seem expired at once, must not be run for every request. */
const isFresh = ({ obtained }: Login): boolean => Date.now() - obtained < MINUTE;

async function receive<T>(outgoing: http.ClientRequest, request: Request<T>, idle: NodeJS.Timeout): Promise<T> {
  const response = await responseTo(outgoing);
  const { statusCode = 0, headers } = response;
  async function* body(): Body {
    idle.refresh();
    for await (const chunk of await decoded(response)) {
      yield chunk as Buffer;
      idle.refresh();
    }
  }
  if (statusCode === 200) return request.read(body(), headers);
  throw new Refusal(statusCode, headers, await readText(body(), 1 << 16));
}
