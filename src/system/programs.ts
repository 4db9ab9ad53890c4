// The one way to run a program. No shell is involved.
import type * as childProcess from 'node:child_process';
import { closeSync, openSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { Failure } from '../findings/failure.ts';
import { builtIn } from './built-in.ts';
import { kindOfPath, makeTemporaryFolder, remove, withFiles } from './files.ts';
import { passSignalsTo, signalTree, statusOf } from './signals.ts';

export interface Surroundings {
  readonly env: NodeJS.ProcessEnv;
  readonly cwd: string;
}

export interface RunOptions extends Partial<Surroundings> {
  readonly input?: string;
  /** The streams that it shares with us. The others are taken. */
  readonly shares?: readonly ('stdin' | 'stdout' | 'stderr')[];
  readonly timeoutSeconds?: number;
  readonly onStart?: (pid: number) => void;
  /** Hears its stderr as it comes. */
  readonly onStderr?: (text: string) => void;
}

export interface Outcome {
  /** As a shell gives it. */
  readonly status: number;
  readonly stdout: Buffer;
  readonly stderr: string;
  /** How it failed and what it said; undefined where it succeeded. */
  readonly problem: string | undefined;
}

/** It is above the largest input we take, so that the reader's limit is the one that a user meets. */
const MAX_OUTPUT_BYTES = 257 * 1024 * 1024;

/** A signal that we get goes to the program and to all that it has started. */
export async function runProgram(program: string, args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
  const { env, cwd, input, shares = [], timeoutSeconds } = options;
  const files = input === undefined ? undefined : namelessFiles(input);
  const stdio = (['stdin', 'stdout', 'stderr'] as const).map((name) =>
    shares.includes(name)
      ? 'inherit'
      : name === 'stdout'
        ? 'pipe'
        : (files?.[name] ?? (name === 'stdin' ? 'ignore' : 'pipe')),
  );
  const child = builtIn<typeof childProcess>('node:child_process').spawn(program, args, { env, cwd, stdio });
  let cut: string | undefined;
  const cutShort = (reason: string): void => {
    cut = reason;
    signalTree(child.pid, 'SIGKILL');
    child.stdout?.destroy();
  };
  const take = (stream: Readable | null): Buffer[] => {
    const chunks: Buffer[] = [];
    let size = 0;
    stream?.on('data', (chunk: Buffer) =>
      (size += chunk.length) > MAX_OUTPUT_BYTES ? cutShort('printed too much') : chunks.push(chunk),
    );
    return chunks;
  };
  const [printed, said] = [take(child.stdout), take(child.stderr)];
  child.stderr?.on('data', (chunk: Buffer) => options.onStderr?.(chunk.toString()));
  const timer = timeoutSeconds && setTimeout(cutShort, timeoutSeconds * 1000, `gave no answer in ${timeoutSeconds} s`);
  const stopPassing = passSignalsTo(child.pid);
  try {
    if (child.pid) options.onStart?.(child.pid);
    await endOf(child, program);
    const stderr = (files ? readFileSync(files.said) : Buffer.concat(said)).toString().trim();
    const status = child.signalCode ? statusOf(child.signalCode) : (child.exitCode ?? 1);
    const ending = cut ?? (child.signalCode ? `was ended by ${child.signalCode}` : status && `exited with ${status}`);
    const problem = ending ? [ending, stderr].filter(Boolean).join(': ') : undefined;
    return { status, stdout: Buffer.concat(printed), stderr, problem };
  } finally {
    clearTimeout(timer);
    stopPassing();
    child.stderr?.destroy();
    for (const descriptor of Object.values(files ?? {})) closeSync(descriptor);
  }
}

/** A process that it leaves behind, such as a tunnel, may keep its stderr and is not waited for. */
function endOf(child: childProcess.ChildProcess, program: string): Promise<void> {
  return new Promise((done, fail) => {
    // What it wrote on stderr before it ended arrives in this turn of the event loop.
    const finish = (): void => void setImmediate(done);
    child.on('exit', () => (child.stdout?.closed === false ? child.stdout.on('close', finish) : finish()));
    child.on('error', ({ code }: NodeJS.ErrnoException) =>
      fail(
        new Failure(`cannot run ${program} (${code})`, 'Check that it is on PATH, or at that path, and executable.'),
      ),
    );
  });
}

/**
 * A script may open /dev/stdin or /dev/stderr. Node's pipes are sockets, which cannot be opened so, and these two are
 * therefore files. They have no name by the time they hold anything.
 */
function namelessFiles(input: string): Record<'feed' | 'stdin' | 'stderr' | 'said', number> {
  const folder = makeTemporaryFolder();
  return withFiles(`write in ${folder}`, () => {
    const open = (name: string, flags: string): number => openSync(join(folder, name), flags);
    const files = { feed: open('in', 'a'), stdin: open('in', 'r'), stderr: open('err', 'a'), said: open('err', 'r') };
    remove(folder);
    writeFileSync(files.feed, input);
    return files;
  });
}

/** Looks for a bare name in these surroundings' PATH. Node would look in the PATH that the program is to get. */
export function locateProgram(name: string, surroundings: Surroundings): string | undefined {
  return name.includes('/') || process.platform === 'win32' ? name : programsOnPath(name, surroundings)[0];
}

/** Each program of that name, in the order of PATH. */
export function programsOnPath(name: string, { env, cwd }: Surroundings): string[] {
  const paths = (env.PATH ?? '').split(delimiter).map((folder) => resolve(cwd, folder, name));
  return paths.filter((path) => kindOfPath(path) === 'file' && (statSync(path).mode & 0o111) !== 0);
}
