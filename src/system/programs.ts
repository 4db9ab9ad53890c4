import { spawnSync } from 'node:child_process';
import { Failure } from '../findings/failure.ts';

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

/** Above the largest input we take, so that the reader's limit is the one that a user meets. */
const MAX_OUTPUT_BYTES = 257 * 1024 * 1024;

/** Runs a program to its end, with no shell. */
export function runProgram(program: string, args: readonly string[], options: RunOptions = {}): Outcome {
  const { timeoutSeconds, ...spawnOptions } = options;
  const timeout = timeoutSeconds && timeoutSeconds * 1000;
  const result = spawnSync(program, args, {
    ...spawnOptions,
    timeout,
    killSignal: 'SIGKILL',
    maxBuffer: MAX_OUTPUT_BYTES,
  });
  if (result.error && !result.pid) {
    const code = (result.error as NodeJS.ErrnoException).code;
    throw new Failure(`cannot run ${program} (${code})`, 'Check that it is on PATH, or at that path, and executable.');
  }
  const stderr = result.stderr.toString().trim();
  const ending = endingOf(result.status, result.signal, result.error, timeoutSeconds);
  return { stdout: result.stdout, stderr, problem: ending && (stderr ? `${ending}: ${stderr}` : ending) };
}

function endingOf(
  status: number | null,
  signal: string | null,
  error?: NodeJS.ErrnoException,
  limit?: number,
): string | undefined {
  if (error?.code === 'ETIMEDOUT') return `gave no answer in ${limit} s`;
  if (error?.code === 'ENOBUFS') return 'printed too much';
  if (signal) return `was ended by ${signal}`;
  return status === 0 ? undefined : `exited with ${status}`;
}
