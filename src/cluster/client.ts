// Requests to the API server, all within one deadline. Import it dynamically: it loads Node's network stack.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { chunk } from 'lodash-es';
import * as v from 'valibot';
import { Failure, reasonOf, TRY_AGAIN } from '../findings/failure.ts';
import { connectionTo } from './connection/index.ts';
import type { Target } from './kubeconfig.ts';

export interface Request<Reply = never> {
  readonly method?: 'GET' | 'PATCH' | 'POST' | 'PUT';
  readonly path: string;
  readonly accept?: string;
  readonly contentType?: string;
  readonly body?: string;
  /** What the reply must look like. It is handed on as the shape gives it, so only a loose object keeps other keys. */
  readonly shape?: v.GenericSchema<unknown, Reply>;
  /** False for one try, whatever comes of it. */
  readonly retries?: boolean;
}

/** The server's refusal, or with no `status`, its silence. */
export class ClusterFailure extends Failure {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message, TRY_AGAIN);
  }
}

/** 409 is two first applies of one object meeting. */
const PASSING_STATUSES = [409, 429, 500, 502, 503, 504];
const CONNECTION_TRIES = 4;
const AT_ONCE = 4;
const STATUS = v.pipe(v.string(), v.parseJson(), v.object({ message: v.string() }));

export class Client {
  private readonly signal: AbortSignal;

  constructor(
    private readonly target: Target,
    private readonly seconds: number,
  ) {
    this.signal = AbortSignal.timeout(seconds * 1000);
    // Each request under way listens to it, and Node would warn on stderr from the eleventh listener on.
    setMaxListeners(0, this.signal);
  }

  async send<T>(request: Request<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      const { status, body, retryAfter } = await this.attempt(request);
      if (status !== undefined && status >= 200 && status < 300) return this.parse(body, request);
      const failure = new ClusterFailure(
        status ? `the server said: ${messageOf(body, status)}` : `${this.target.server} ${body}`,
        status,
      );
      const passing = status
        ? PASSING_STATUSES.includes(status) && !/too large|larger than max/.test(body)
        : tries < CONNECTION_TRIES;
      // A POST may have been carried out, unless the server says that it did not start.
      const repeatable = request.retries !== false && (request.method !== 'POST' || status === 429);
      if (!passing || !repeatable) throw failure;
      await this.pause(retryAfter * 1000 || Math.min(100 * 2 ** tries, 3000), failure);
    }
  }

  /** Undefined for an object that is not there. */
  async find<T>(request: Request<T>): Promise<T | undefined> {
    try {
      return await this.send<T>(request);
    } catch (error) {
      if (error instanceof ClusterFailure && error.status === 404) return undefined;
      throw error;
    }
  }

  /** Waits, and throws `failure` if the deadline comes first. */
  async pause(milliseconds: number, failure: Failure): Promise<void> {
    await sleep(milliseconds, undefined, { signal: this.signal }).catch(() => Promise.reject(failure));
  }

  private parse<T>(body: string, { path, shape }: Request<T>): T {
    const reply = v.safeParse(v.pipe(v.string(), v.parseJson(), shape ?? v.unknown()), body);
    if (reply.success) return reply.output as T;
    // Only the place is named: the value could be a Secret's.
    const field = v.getDotPath(reply.issues[0]);
    const fault = field ? `has no valid ${field}` : 'is no JSON object';
    throw new ClusterFailure(
      `${this.target.server} does not answer as a Kubernetes API server: its reply to ${path} ${fault}`,
    );
  }

  /** With no status, the body says what went wrong. */
  private async attempt(request: Request<unknown>): Promise<{ status?: number; body: string; retryAfter: number }> {
    const { method, path, accept = 'application/json', contentType, body } = request;
    try {
      this.signal.throwIfAborted();
      const headers = { Accept: accept, 'Content-Type': contentType };
      const answer = await connectionTo(this.target).ask(path, { method, headers, body }, this.signal);
      return { ...answer, retryAfter: Number(answer.headers['retry-after']) };
    } catch (error) {
      if (error instanceof Failure) throw error;
      const reason = this.signal.aborted
        ? `gave no answer in ${this.seconds} s`
        : `cannot be reached: ${networkReason(error)}`;
      return { body: reason, retryAfter: 0 };
    }
  }
}

/** Where a name has several addresses, the error has no words of its own. */
function networkReason(error: unknown): string {
  return reasonOf(error instanceof AggregateError ? error.errors[0] : error).trim();
}

function messageOf(body: string, status: number): string {
  const { success, output } = v.safeParse(STATUS, body);
  return success ? output.message : `HTTP ${status}`;
}

/** Maps a few at a time, keeping the order. */
export async function mapInBatches<T, R>(items: readonly T[], map: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const batch of chunk(items, AT_ONCE)) results.push(...(await Promise.all(batch.map(map))));
  return results;
}
