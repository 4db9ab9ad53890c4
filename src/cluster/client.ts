// Requests to the API server, each within a deadline. Import it dynamically: it loads Node's network stack.
import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import { Failure, reasonOf, TRY_AGAIN } from '../findings/failure.ts';
import type { Cause } from '../kubernetes/live-object.ts';
import { connectionTo } from './connection/index.ts';
import type { Target } from './kubeconfig.ts';

export interface Request<Reply = never> {
  readonly method?: 'GET' | 'PATCH' | 'POST' | 'PUT' | 'DELETE';
  readonly path: string;
  readonly accept?: string;
  readonly contentType?: string;
  readonly body?: string;
  /** What the reply must look like. It is handed on as the shape gives it, so only a loose object keeps other keys. */
  readonly shape?: v.GenericSchema<unknown, Reply>;
  /** False where an error of the server's is an answer too. A request that was turned away unread still goes again. */
  readonly retries?: boolean;
}

/** The server's refusal, or with no `status`, its silence. */
export class ClusterFailure extends Failure {
  constructor(
    message: string,
    readonly status?: number,
    /** The fields that the server objects to. */
    readonly causes: readonly Cause[] = [],
  ) {
    super(message, TRY_AGAIN);
  }
}

const PASSING_STATUSES = [500, 502, 503, 504];
const MOST_TRIES = 6;
const CONNECTION_TRIES = 4;
const AT_ONCE = 6;
const TEXT = v.optional(v.string(), '');
const CAUSES = v.optional(v.array(v.object({ reason: TEXT, field: TEXT, message: TEXT })));
const STATUS = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ message: v.string(), details: v.optional(v.object({ causes: CAUSES })) }),
);

export function isForbidden(error: unknown): boolean {
  return error instanceof ClusterFailure && error.status === 403;
}

/** For a request that we can do without, where the user's roles forbid it. */
export function unlessForbidden<T, const Instead>(request: Promise<T>, instead: Instead): Promise<T | Instead> {
  return request.catch((error: unknown) => (isForbidden(error) ? instead : Promise.reject(error as Error)));
}

export class Client {
  private free = AT_ONCE;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly target: Target,
    private readonly seconds: number,
  ) {}

  async send<T>(request: Request<T>): Promise<T> {
    await connectionTo(this.target).signedIn();
    if (--this.free < 0) await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await this.sendNow(request, AbortSignal.timeout(this.seconds * 1000));
    } finally {
      this.free++;
      this.waiting.shift()?.();
    }
  }

  private async sendNow<T>(request: Request<T>, signal: AbortSignal): Promise<T> {
    for (let tries = 1; ; tries++) {
      const { status, body, retryAfter } = await this.attempt(request, signal);
      if (status !== undefined && status >= 200 && status < 300) return this.parse(body, request);
      const failure = status ? refusalOf(body, status) : new ClusterFailure(`${this.target.server} ${body}`);
      const passing = status
        ? PASSING_STATUSES.includes(status) && tries < MOST_TRIES && !/too large|larger than max/.test(body)
        : tries < CONNECTION_TRIES;
      // A POST may have been carried out, unless the server says that it did not start.
      if (status !== 429 && !(passing && request.retries !== false && request.method !== 'POST')) throw failure;
      const pause = retryAfter * 1000 || Math.min(100 * 2 ** tries, 3000);
      await sleep(pause, undefined, { signal }).catch(() => Promise.reject(failure));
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
  private async attempt(
    request: Request<unknown>,
    signal: AbortSignal,
  ): Promise<{ status?: number; body: string; retryAfter: number }> {
    const { method, path, accept = 'application/json', contentType, body } = request;
    try {
      signal.throwIfAborted();
      const headers = { Accept: accept, 'Content-Type': contentType };
      const answer = await connectionTo(this.target).ask(path, { method, headers, body }, signal);
      return { ...answer, retryAfter: Number(answer.headers['retry-after']) };
    } catch (error) {
      if (error instanceof Failure) throw error;
      const reason = signal.aborted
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

function refusalOf(body: string, status: number): ClusterFailure {
  const { success, output } = v.safeParse(STATUS, body);
  if (!success) return new ClusterFailure(`the server said: HTTP ${status}`, status);
  return new ClusterFailure(`the server said: ${output.message}`, status, output.details?.causes);
}
