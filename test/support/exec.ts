import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';

export interface ExecOptions {
  input?: string | Buffer;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

export interface Result {
  status: number;
  stdout: string;
  stderr: string;
}

export async function exec(
  program: string,
  args: string[],
  { input = '', ...options }: ExecOptions = {},
): Promise<Result> {
  const child = spawn(program, args, options);
  // A program may end without reading its input.
  child.stdin.on('error', () => undefined).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr };
}

/** The result of a run that must succeed. */
export async function ok<T extends Result>(run: Promise<T>) {
  const result = await run;
  expect(result.status, result.stderr || result.stdout).toBe(0);
  return result;
}

/** The stderr of a run that must fail. */
export async function failed(run: Promise<Result>) {
  const result = await run;
  expect(result.status, result.stderr).not.toBe(0);
  return result.stderr;
}

/** The words of a command line, in which only single quotes are special. */
export function wordsOf(line: string) {
  return (line.match(/(?:'[^']*'|[^\s'])+/g) ?? []).map((word) => word.replaceAll("'", ''));
}
