// npm run bench -- [FILE...]. Runs the binary, yq and kustomize in turn on each file, then the binary on larger inputs.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { maxBy } from 'lodash-es';
import { BINARY, isolatedEnv } from './support/paths.ts';
import { sampleApp, sampleCrd, sampleObjects } from './support/sample-manifests.ts';
import { tool } from './support/tools.ts';

interface Cost {
  readonly milliseconds: number;
  readonly megabytes: number;
}

interface Job {
  readonly command: readonly string[];
  readonly input: string;
}

const MIN_ROUNDS = 7;
const MAX_ROUNDS = 101;
const SECONDS_PER_TABLE_ROW = 20;
const OURS = [BINARY, '--namespace=team-a'];
const work = mkdtempSync(join(tmpdir(), 'helm-fixup-bench-'));

function file(name: string, content: string | Buffer): string {
  writeFileSync(join(work, name), content);
  return join(work, name);
}

/** Linux maps a file that was just written in large pieces, which count as resident though they are never read. */
function dropFromPageCache(program: string): void {
  spawnSync('dd', [`of=${program}`, 'oflag=nocache', 'conv=notrunc,fdatasync', 'count=0']);
}

/** Undefined where the program fails. GNU time gives the memory, but CPU time only in hundredths, so bash gives that. */
function measure({ command, input }: Job): Cost | undefined {
  const stdin = openSync(input, 'r');
  // Not to /dev/null: yq takes that for a terminal, and spends half its time on colours.
  const script = 'TIMEFORMAT="%3U %3S"; time "$0" --format=%M --output=memory "$@" >output 2>&1';
  const { status, stderr } = spawnSync('bash', ['-c', script, tool('time'), ...command], {
    cwd: work,
    env: isolatedEnv(work),
    stdio: [stdin, 'ignore', 'pipe'],
  });
  closeSync(stdin);
  if (status !== 0) return undefined;
  const [user = NaN, system = NaN] = stderr.toString().split(' ').map(Number);
  return { milliseconds: (user + system) * 1000, megabytes: Number(readFileSync(join(work, 'memory'), 'utf8')) / 1024 };
}

/** The median cost of each job, over rounds that run them all in turn. It is NaN for one that fails. */
function interleave(jobs: readonly Job[]): Cost[] {
  const rounds: (Cost | undefined)[][] = [];
  const end = Date.now() + SECONDS_PER_TABLE_ROW * 1000;
  while (rounds.length < MIN_ROUNDS || (rounds.length < MAX_ROUNDS && Date.now() < end)) rounds.push(jobs.map(measure));
  return jobs.map((_, index) => {
    const median = (key: keyof Cost): number =>
      rounds.map((costs) => costs[index]?.[key] ?? NaN).sort((a, b) => a - b)[rounds.length >> 1] ?? NaN;
    return { milliseconds: median('milliseconds'), megabytes: median('megabytes') };
  });
}

function print(label: string, cost: Cost | undefined, others: Readonly<Record<string, Cost | undefined>> = {}): void {
  if (!cost || Number.isNaN(cost.milliseconds)) return console.log(`  ${label.padEnd(26)}  fails on this input`);
  const ratios = Object.entries(others).flatMap(([name, other]) =>
    other?.milliseconds
      ? `   ${(cost.milliseconds / other.milliseconds).toFixed(2)} CPU, ${(cost.megabytes / other.megabytes).toFixed(2)} memory of ${name}`
      : [],
  );
  console.log(
    `  ${label.padEnd(26)}${cost.milliseconds.toFixed(0).padStart(6)} ms${cost.megabytes.toFixed(0).padStart(5)} MB${ratios.join('')}`,
  );
}

function compare(input: string): void {
  file('input.yaml', readFileSync(input));
  file('kustomization.yaml', 'namespace: team-a\nresources: [input.yaml]\n');
  const commands = [
    OURS,
    [...OURS, '--move=team-a=x'],
    [BINARY, '--version'],
    [tool('yq'), '.metadata.namespace = (.metadata.namespace // "team-a")'],
    [tool('kustomize'), 'build', '.'],
  ];
  const [plain, moving, startUp, yq, kustomize] = interleave(commands.map((command) => ({ command, input })));
  console.log(`${basename(input)}, ${Math.round(statSync(input).size / 1000)} kB`);
  print('helm-fixup', plain, { yq, kustomize });
  print('helm-fixup --move', moving, { yq, kustomize });
  print('its start-up alone', startUp, { yq, kustomize });
  print('yq', yq);
  print('kustomize', kustomize);
}

function scale(name: string, once: string, tenfold: string): void {
  const command = [...OURS, '--report=report.json'];
  const [small, large] = interleave(
    [once, tenfold].map((text, index) => ({ command, input: file(`scale-${index}.yaml`, text) })),
  );
  console.log(`${name}, with a report`);
  print('once', small);
  print('ten times', large, { once: small });
}

function sample(name: string, apps: number, crds: number): string {
  const repeat = (times: number, make: (index: number) => string): string =>
    Array.from({ length: times }, (_, index) => make(index)).join('');
  return file(
    name,
    repeat(crds, (index) => sampleCrd(`kind${index}s`, 800)) + repeat(apps, (index) => sampleApp(`app${index}`)),
  );
}

try {
  const given = process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? '.', path));
  const inputs = given.length > 0 ? given : [sample('small', 5, 0), sample('medium', 10, 1), sample('large', 30, 13)];
  console.log(`Median CPU time (user and system) and peak memory, on ${cpus().length} cores of ${cpus()[0]?.model}`);
  [BINARY, tool('yq'), tool('kustomize')].forEach(dropFromPageCache);
  inputs.forEach(compare);
  const largest = maxBy(inputs, (input) => statSync(input).size) ?? '';
  const text = `${readFileSync(largest, 'utf8')}\n---\n`;
  scale(basename(largest), text, text.repeat(10));
  scale('5,000 small objects', sampleObjects(5000), sampleObjects(50_000));
} finally {
  rmSync(work, { recursive: true });
}
