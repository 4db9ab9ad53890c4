// What a signal does to us and to the programs that we run.
import { readdirSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { attempt, isError } from 'lodash-es';
import { Failure } from '../findings/failure.ts';

const ENDING_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT'] as const;
const PARENT_POLL_MILLISECONDS = 200;

const running = new Set<number | undefined>();
const catchers = new Set<(signal: NodeJS.Signals) => void>();

export function statusOf(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

export class Interrupted extends Failure {
  override readonly exitCode: number;

  constructor(signal: NodeJS.Signals) {
    super(`stopped by ${signal}`, 'Run the command again to finish.');
    this.exitCode = statusOf(signal);
  }
}

/** Signals a process and all that it has started. Only Linux tells of those. A process may end at any time. */
export function signalTree(pid: number | undefined, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  const children = attempt(() =>
    readdirSync(`/proc/${pid}/task`).flatMap(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [],
    ),
  );
  attempt(() => process.kill(pid, signal));
  for (const child of isError(children) ? [] : children) signalTree(Number(child), signal);
}

function onSignal(signal: NodeJS.Signals): void {
  for (const pid of running) signalTree(pid, signal);
  for (const hear of catchers) hear(signal);
  if (catchers.size > 0) return;
  for (const each of ENDING_SIGNALS) process.off(each, onSignal);
  process.kill(process.pid, signal);
}

/** We listen only while there is a member, so that a signal otherwise ends us at once. Gives the way to leave. */
function enrol<T>(members: Set<T>, member: T): () => void {
  const isIdle = (): boolean => running.size + catchers.size === 0;
  if (isIdle()) for (const signal of ENDING_SIGNALS) process.on(signal, onSignal);
  members.add(member);
  return () => {
    members.delete(member);
    if (isIdle()) for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
  };
}

export function passSignalsTo(pid: number | undefined): () => void {
  return enrol(running, pid);
}

/** From its making until `close`, a signal does not end this process, but only stops the work of `unlessStopped`. */
export class Interruption {
  private stop = new AbortController();
  private readonly leave = enrol(catchers, (signal) => this.stop.abort(new Interrupted(signal)));
  private parentWatch: NodeJS.Timeout | undefined;

  get hasCome(): boolean {
    return this.stop.signal.aborted;
  }

  /** Takes the end of our parent for a SIGTERM, for a parent that passes no signal on. */
  endWithParent(): void {
    const parent = process.ppid;
    this.parentWatch = setInterval(() => {
      if (process.ppid === parent) return;
      clearInterval(this.parentWatch);
      onSignal('SIGTERM');
    }, PARENT_POLL_MILLISECONDS);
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

  /** Lets the work that undoes a stopped run go on, until another signal comes. */
  resume(): void {
    this.stop = new AbortController();
  }

  close(): void {
    clearInterval(this.parentWatch);
    for (const pid of running) signalTree(pid, 'SIGKILL');
    this.leave();
  }
}
