// Runs a user's script on a text.
import type { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtIn } from './built-in.ts';
import { makeTemporaryFolder, remove, withFiles } from './files.ts';
import { sendSignal, withDescendants } from './processes.ts';
import { MAX_OUTPUT_BYTES, outcomeOf, type Ending, type Outcome } from './programs.ts';

const ENDING_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;

/**
 * A script may open /dev/stdin or /dev/stderr. Node's pipes are sockets, which cannot be opened so, and these two are
 * therefore files. They have no name by the time they hold anything.
 */
export async function runScript(program: string, args: readonly string[], input: string): Promise<Outcome> {
  const folder = makeTemporaryFolder();
  const channel = (name: string): [number, number] =>
    withFiles(`write in ${folder}`, () => [openSync(join(folder, name), 'a'), openSync(join(folder, name), 'r')]);
  const [[feed, stdin], [stderr, said]] = [channel('stdin'), channel('stderr')];
  remove(folder);
  try {
    withFiles(`keep the input of ${program} in ${folder}`, () => writeFileSync(feed, input));
    return outcomeOf(program, await runToEnd(program, args, stdin, stderr), readFileSync(said));
  } finally {
    [feed, stdin, stderr, said].forEach((descriptor) => closeSync(descriptor));
  }
}

/** A signal that ends us ends the script first, and all that it has started. */
function runToEnd(program: string, args: readonly string[], stdin: number, stderr: number): Promise<Ending> {
  const signalAll = (signal: NodeJS.Signals): void => {
    for (const pid of child.pid === undefined ? [] : withDescendants(child.pid)) sendSignal(pid, signal);
  };
  const stopListening = (): void => ENDING_SIGNALS.forEach((signal) => process.off(signal, passOn));
  const passOn = (signal: NodeJS.Signals): void => {
    signalAll(signal);
    stopListening();
    process.kill(process.pid, signal);
  };
  for (const signal of ENDING_SIGNALS) process.on(signal, passOn);
  const child = builtIn<{ spawn: typeof spawn }>('node:child_process').spawn(program, args, {
    stdio: [stdin, 'pipe', stderr],
  });
  const chunks: Buffer[] = [];
  let size = 0;
  let error: Error | undefined;
  child.on('error', (reason) => (error = reason));
  child.stdout?.on('data', (chunk: Buffer) => {
    if ((size += chunk.length) <= MAX_OUTPUT_BYTES) return void chunks.push(chunk);
    error = Object.assign(new Error('too much output'), { code: 'ENOBUFS' });
    signalAll('SIGKILL');
  });
  return new Promise((resolve) =>
    child.on('close', (status, signal) => {
      stopListening();
      resolve({ pid: child.pid ?? 0, status, signal, error, stdout: Buffer.concat(chunks) });
    }),
  );
}
