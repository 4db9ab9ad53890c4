// Programs that run while we go on, and that get the signals that we get.
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { buffer } from 'node:stream/consumers';
import { Failure } from '../findings/failure.ts';
import { outcomeOf, type Outcome } from './programs.ts';

export interface StartOptions {
  readonly env: NodeJS.ProcessEnv;
  /** The streams that we take. The others go where ours go. */
  readonly captures?: 'stdout' | 'both';
}

export interface Ended extends Outcome {
  /** As a shell gives it. */
  readonly status: number;
}

export interface Child {
  readonly ended: Promise<Ended>;
  kill(): void;
}

export class Interrupted extends Failure {
  override readonly exitCode: number;

  constructor(readonly signal: NodeJS.Signals) {
    super(`stopped by ${signal}`, 'Run the command again to finish.');
    this.exitCode = statusOf(signal);
  }
}

const ENDING_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT'] as const;
const PARENT_POLL_MILLISECONDS = 200;

function statusOf(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

/** From its making until `close`, a signal does not end this process: it goes to the children, and stops `unlessStopped`. */
export class Children {
  private readonly running = new Set<(signal: NodeJS.Signals) => void>();
  private readonly stop = new AbortController();
  private parentWatch: NodeJS.Timeout | undefined;

  private readonly passOn = (signal: NodeJS.Signals): void => {
    this.stop.abort(new Interrupted(signal));
    for (const send of this.running) send(signal);
  };

  constructor() {
    for (const signal of ENDING_SIGNALS) process.on(signal, this.passOn);
  }

  /** Takes the end of our parent for a SIGTERM, for a parent that passes no signal on. */
  endWithParent(): void {
    const parent = process.ppid;
    this.parentWatch = setInterval(() => {
      if (process.ppid === parent) return;
      clearInterval(this.parentWatch);
      this.passOn('SIGTERM');
    }, PARENT_POLL_MILLISECONDS);
  }

  start(program: string, args: readonly string[], { env, captures }: StartOptions): Child {
    const child = spawn(program, args, {
      env,
      stdio: ['inherit', captures ? 'pipe' : 'inherit', captures === 'both' ? 'pipe' : 'inherit'],
    });
    const send = (signal: NodeJS.Signals): void => void child.kill(signal);
    this.running.add(send);
    const exit = new Promise<{ status: number | null; signal: NodeJS.Signals | null; error?: Error }>((resolve) => {
      child.on('error', (error) => resolve({ status: null, signal: null, error }));
      child.on('exit', (status, signal) => resolve({ status, signal }));
    }).finally(() => this.running.delete(send));
    const read = (stream: NodeJS.ReadableStream | null): Promise<Buffer> | Buffer =>
      stream && child.pid ? buffer(stream) : Buffer.alloc(0);
    const ended = Promise.all([exit, read(child.stdout), read(child.stderr)]).then(([ending, stdout, stderr]) => ({
      ...outcomeOf(program, { ...ending, pid: child.pid ?? 0, stdout }, stderr),
      status: ending.signal ? statusOf(ending.signal) : (ending.status ?? 1),
    }));
    return { ended, kill: () => send('SIGKILL') };
  }

  /** The work's result, or `Interrupted` as soon as a signal has come. */
  async unlessStopped<T>(work: Promise<T>): Promise<T> {
    const { signal } = this.stop;
    const result = await new Promise<T>((resolve, reject) => {
      const abort = (): void => reject(signal.reason as Error);
      if (signal.aborted) abort();
      signal.addEventListener('abort', abort);
      void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
    });
    // Node hears of a signal only between two tasks, and the work may have been one long task.
    await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
    signal.throwIfAborted();
    return result;
  }

  close(): void {
    clearInterval(this.parentWatch);
    for (const send of this.running) send('SIGKILL');
    for (const signal of ENDING_SIGNALS) process.off(signal, this.passOn);
  }
}
