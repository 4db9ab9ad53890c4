// Runs a program that answers a question, as Go's exec.Command does.
import type { spawn } from 'node:child_process';
import { statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { builtIn } from './built-in.ts';
import { kindOfPath } from './files.ts';
import type { Surroundings } from './processes.ts';
import { MAX_OUTPUT_BYTES, outcomeOf, type Outcome } from './programs.ts';

/** Looks for a bare name in these surroundings' PATH. Node would look in the PATH that the program is to get. */
export function locateProgram(name: string, { env, cwd }: Surroundings): string | undefined {
  if (name.includes('/') || process.platform === 'win32') return name;
  const paths = (env.PATH ?? '').split(delimiter).map((folder) => resolve(cwd, folder, name));
  return paths.find((path) => kindOfPath(path) === 'file' && (statSync(path).mode & 0o111) !== 0);
}

/** It gets no stdin. A process that it leaves behind, such as a tunnel, may keep its stderr and is not waited for. */
export async function runPlugin(
  program: string,
  args: readonly string[],
  { env, cwd }: Surroundings,
  signal: AbortSignal,
): Promise<Outcome> {
  const child = builtIn<{ spawn: typeof spawn }>('node:child_process').spawn(program, args, {
    env,
    cwd,
    signal,
    killSignal: 'SIGKILL',
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [printed, said] = [child.stdout, child.stderr].map((stream) => {
    const chunks: Buffer[] = [];
    let size = 0;
    stream.on('data', (chunk: Buffer) =>
      (size += chunk.length) > MAX_OUTPUT_BYTES ? stream.destroy() : chunks.push(chunk),
    );
    return chunks;
  }) as [Buffer[], Buffer[]];
  const error = await new Promise<Error | undefined>((settle) => {
    // What it wrote on stderr before it ended arrives in this turn of the event loop.
    const finish = (): void => void setImmediate(settle, undefined);
    child.on('error', settle).on('exit', () => (child.stdout.closed ? finish() : child.stdout.on('close', finish)));
    signal.addEventListener('abort', finish, { once: true });
  });
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  if (signal.aborted) return { stdout: Buffer.alloc(0), stderr: '', problem: 'gave no answer in time' };
  const ending = { pid: child.pid ?? 0, status: child.exitCode, signal: child.signalCode, error };
  return outcomeOf(program, { ...ending, stdout: Buffer.concat(printed) }, Buffer.concat(said));
}
