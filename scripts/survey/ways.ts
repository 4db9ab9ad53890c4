// The ways to run Helm that the survey compares.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { round, sum } from 'lodash-es';
import { isolatedEnv, LESS_GO_GC, PROGRAM } from '../support/paths.ts';
import { tool } from '../support/tools.ts';

export const USUAL_WAYS = ['helm', 'post-renderer', 'fixup'];
/** PROGRAM is another build of helm-fixup. */
export const WAY_SYNTAX = /^(?:helm|(post-renderer|fixup)(?:=(.+))?)$/;

export interface Ended {
  ok: boolean;
  cpuSeconds: number;
  messages: string;
  output: string;
}

/** Runs one of Helm's verbs, with its arguments. */
export type Way = (args: readonly string[]) => Promise<Ended>;

/** Node does not tell the CPU time of a child, and a shell does. A post-renderer's messages reach a pipe, but not Node's socket. */
const TIMED = 'set -o pipefail; { "$@" 2>&1 >&4 3>&- | cat >&2; } 4>&1; status=$?; times >&3; exit $status';

async function runTimed(command: readonly string[], env: NodeJS.ProcessEnv): Promise<Ended> {
  const child = spawn('bash', ['-c', TIMED, 'bash', ...command], { env, stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
  const read = (descriptor: number): Promise<string> => text(child.stdio[descriptor] as Readable);
  const [output, messages, times] = await Promise.all([read(1), read(2), read(3), once(child, 'exit')]);
  const seconds = [...times.matchAll(/(\d+)m([\d.]+)s/g)].map(
    ([, minutes, rest]) => Number(minutes) * 60 + Number(rest),
  );
  return { ok: child.exitCode === 0, cpuSeconds: round(sum(seconds), 2), messages, output };
}

/** `home` is a cluster's folder. Each way has plugins of its own in it. */
export async function prepareWay(name: string, home: string): Promise<Way> {
  const [, kind, other] = WAY_SYNTAX.exec(name) ?? [];
  const [helm, program] = [tool('helm4'), other ? resolve(other) : PROGRAM];
  const HELM_PLUGINS = join(home, 'plugins', name.replace(/\W/g, '-'));
  const env = { ...isolatedEnv(home), ...LESS_GO_GC, HELM_BIN: helm, HELM_PLUGINS };
  if (!kind) return (args) => runTimed([helm, ...args], env);

  // For `fixup` it only proves that the program runs. One that does not would count as failing before any write.
  const { ok, messages } = await runTimed([program, kind === 'fixup' ? '--version' : 'install-plugin'], env);
  if (!ok) throw new Error(`${program} does not run: ${messages}`);
  return (args) => runTimed(kind === 'fixup' ? [program, ...args] : [helm, ...args, '--post-renderer=helm-fixup'], env);
}
