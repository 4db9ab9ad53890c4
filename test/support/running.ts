import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { ok } from './exec.ts';
import type { Sandbox } from './sandbox.ts';

/** A command that a test acts on while it runs. It leads a process group, as in a shell. */
export function launch(user: Sandbox, program: string, args: string[]) {
  const child = spawn(program, args, { cwd: user.home, env: user.env, detached: true });
  const said = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (chunk) => (said[name] += chunk));
  let hasEnded = false;
  const result = once(child, 'close').then(([status]) => {
    hasEnded = true;
    return { status: status as number, ...said };
  });
  const signalGroup = (signal: NodeJS.Signals) => void process.kill(-child.pid!, signal);
  onTestFinished(() => void (hasEnded || signalGroup('SIGKILL')));
  return {
    result,
    signal: (signal: NodeJS.Signals) => void child.kill(signal),
    signalGroup,
    /** Waits for a condition, and fails if the command ends first. */
    async until(holds: (output: typeof said) => unknown) {
      while (!(await holds(said))) {
        if (hasEnded) throw new Error(`It ended too early: ${said.stdout}${said.stderr}`);
        await sleep(100);
      }
    },
  };
}

/** The status of each revision. */
export async function historyOf(user: Sandbox, release: string, namespace: string): Promise<string[]> {
  const { stdout } = await ok(user.helm('history', release, '-n', namespace, '-o', 'json'));
  return JSON.parse(stdout).map(({ status }: any) => status);
}

/** The private folders that commands have left behind. */
export const leftovers = (user: Sandbox) => readdirSync(user.home).filter((name) => name.startsWith('helm-fixup-'));
