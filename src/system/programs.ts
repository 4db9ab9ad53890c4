import type { spawnSync, SpawnSyncOptionsWithBufferEncoding, SpawnSyncReturns } from 'node:child_process';
import { Failure } from '../findings/failure.ts';
import { builtIn } from './built-in.ts';

export interface RunOptions {
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly cwd?: string;
  readonly timeoutSeconds?: number;
}

export interface Outcome {
  readonly stdout: Buffer;
  readonly stderr: string;
  /** How it failed and what it said; undefined where it succeeded. */
  readonly problem: string | undefined;
}

/** It is above the largest input we take, so that the reader's limit is the one that a user meets. */
export const MAX_OUTPUT_BYTES = 257 * 1024 * 1024;

function spawn(
  program: string,
  args: readonly string[],
  options: SpawnSyncOptionsWithBufferEncoding,
): SpawnSyncReturns<Buffer> {
  const childProcess = builtIn<{ spawnSync: typeof spawnSync }>('node:child_process');
  return childProcess.spawnSync(program, args, { ...options, killSignal: 'SIGKILL', maxBuffer: MAX_OUTPUT_BYTES });
}

/** Runs a program to its end, with no shell. */
export function runProgram(program: string, args: readonly string[], options: RunOptions = {}): Outcome {
  const { timeoutSeconds, ...spawnOptions } = options;
  const result = spawn(program, args, { ...spawnOptions, timeout: timeoutSeconds && timeoutSeconds * 1000 });
  return outcomeOf(program, result, result.stderr, timeoutSeconds);
}

export type Ending = Pick<SpawnSyncReturns<Buffer>, 'pid' | 'status' | 'signal' | 'stdout' | 'error'>;

export function outcomeOf(program: string, result: Ending, said: Buffer, timeoutSeconds?: number): Outcome {
  if (result.error && !result.pid) {
    const code = (result.error as NodeJS.ErrnoException).code;
    throw new Failure(`cannot run ${program} (${code})`, 'Check that it is on PATH, or at that path, and executable.');
  }
  const stderr = said.toString().trim();
  const ending = endingOf(result, timeoutSeconds);
  return { stdout: result.stdout, stderr, problem: ending && (stderr ? `${ending}: ${stderr}` : ending) };
}

function endingOf({ status, signal, error }: Ending, limit?: number): string | undefined {
  const code = error && 'code' in error ? error.code : undefined;
  if (code === 'ETIMEDOUT') return `gave no answer in ${limit} s`;
  if (code === 'ENOBUFS') return 'printed too much';
  if (signal) return `was ended by ${signal}`;
  return status === 0 ? undefined : `exited with ${status}`;
}
