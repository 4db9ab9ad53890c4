// Runs programs in turn, and prints what each costs.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { isolatedEnv } from '../support/paths.ts';
import { tool } from '../support/tools.ts';

export interface Cost {
  readonly milliseconds: number;
  readonly megabytes: number;
}

export interface Job {
  readonly command: readonly string[];
  /** The file on stdin. */
  readonly input: string;
  readonly env?: NodeJS.ProcessEnv;
  /** Time on the clock, for a command that waits for a server. Otherwise it is user and system time. */
  readonly byTheClock?: true;
}

const MIN_ROUNDS = 7;
const MAX_ROUNDS = 101;
const SECONDS_PER_TABLE = 15;
export const WORK = mkdtempSync(join(tmpdir(), 'helm-fixup-bench-'));

export function file(name: string, content: string | Buffer): string {
  const path = join(WORK, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** Linux maps a file that was just written in large pieces, which count as resident though they are never read. */
export function dropFromPageCache(program: string): void {
  spawnSync('dd', [`of=${program}`, 'oflag=nocache', 'conv=notrunc,fdatasync', 'count=0']);
}

/** GNU time gives the memory, but time only in hundredths, so bash gives that. */
export function measure({ command, input, env, byTheClock }: Job): Cost & { readonly status: number | null } {
  const stdin = openSync(input, 'r');
  // Not to /dev/null: yq takes that for a terminal, and spends half its time on colours.
  const script = 'TIMEFORMAT="%3R %3U %3S"; time "$0" --quiet --format=%M --output=memory "$@" >output 2>errors';
  const { status, stderr } = spawnSync('bash', ['-c', script, tool('time'), ...command], {
    cwd: WORK,
    env: { ...isolatedEnv(WORK), ...env },
    stdio: [stdin, 'ignore', 'pipe'],
  });
  closeSync(stdin);
  const [clock = NaN, user = NaN, system = NaN] = stderr.toString().split(' ').map(Number);
  const megabytes = Number(readFileSync(join(WORK, 'memory'), 'utf8')) / 1024;
  return { status, milliseconds: (byTheClock ? clock : user + system) * 1000, megabytes };
}

/** What the latest job wrote on stderr. */
export function lastErrors(): string {
  return readFileSync(join(WORK, 'errors'), 'utf8');
}

/** The median cost of each job, over rounds that run them all in turn. It is NaN for one that fails. */
export function interleave(jobsOf: (round: number) => readonly Job[]): Cost[] {
  const rounds: ReturnType<typeof measure>[][] = [];
  const end = Date.now() + SECONDS_PER_TABLE * 1000;
  while (rounds.length < MIN_ROUNDS || (rounds.length < MAX_ROUNDS && Date.now() < end))
    rounds.push(jobsOf(rounds.length).map(measure));
  return (rounds[0] ?? []).map((_, index) => {
    const costs = rounds.flatMap((round) => round[index] ?? []);
    const median = (key: keyof Cost): number =>
      costs.some(({ status }) => status !== 0)
        ? NaN
        : (costs.map((cost) => cost[key]).sort((a, b) => a - b)[costs.length >> 1] ?? NaN);
    return { milliseconds: median('milliseconds'), megabytes: median('megabytes') };
  });
}

export function print(
  label: string,
  cost: Cost | undefined,
  others: Readonly<Record<string, Cost | undefined>> = {},
): void {
  if (!cost || Number.isNaN(cost.milliseconds)) return console.log(`  ${label.padEnd(30)}  fails on this input`);
  const ratios = Object.entries(others).flatMap(([name, other]) =>
    other?.milliseconds
      ? `   ${(cost.milliseconds / other.milliseconds).toFixed(3)} time, ${(cost.megabytes / other.megabytes).toFixed(2)} memory of ${name}`
      : [],
  );
  console.log(
    `  ${label.padEnd(30)}${cost.milliseconds.toFixed(0).padStart(6)} ms${cost.megabytes.toFixed(0).padStart(5)} MB${ratios.join('')}`,
  );
}
