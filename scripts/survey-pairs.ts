// tsx scripts/survey-pairs.ts PAIRS PREFIX=GIT_DIRECTORY...: gathers the charts for scripts/survey.ts.
// PAIRS/PREFIX-CHART/after is the chart at the repository's HEAD, and `before` is the chart two years before that commit.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parse, stringify } from 'yaml';

interface Chart {
  name: string;
  version: string;
  type?: string;
  folder: string;
}

/** The charts of one commit, by name. */
type Charts = Map<string, Chart>;

interface Requirements {
  dependencies?: { name: string; version?: string }[];
}

/** The top folders in which repositories keep their charts. */
const CHART_FOLDERS = ['charts', 'bitnami'];
const YEARS = 2;

const git = (repository: string, ...args: string[]): string =>
  execFileSync('git', ['-C', repository, ...args], { encoding: 'utf8' }).trim();
const readYaml = <T>(file: string): T => parse(readFileSync(file, 'utf8'), { uniqueKeys: false }) as T;

function unpack(repository: string, commit: string, scratch: string): Charts {
  const top = git(repository, 'ls-tree', '--name-only', commit, ...CHART_FOLDERS);
  const target = mkdtempSync(join(scratch, 'commit-'));
  git(repository, 'archive', `--output=${target}.tar`, `${commit}:${top}`);
  execFileSync('tar', ['-xf', `${target}.tar`, '-C', target]);
  const charts = readdirSync(target)
    .map((name) => join(target, name))
    .filter((folder) => existsSync(join(folder, 'Chart.yaml')))
    .map((folder) => ({ ...readYaml<Chart>(join(folder, 'Chart.yaml')), folder }));
  return new Map(charts.map((chart) => [chart.name, chart]));
}

/** Each dependency comes from the same commit, and is an empty chart where the repository lacks it. */
function copyWithDependencies({ folder }: Chart, charts: Charts, target: string): void {
  cpSync(folder, target, { recursive: true });
  const file = join(target, existsSync(join(target, 'requirements.yaml')) ? 'requirements.yaml' : 'Chart.yaml');
  const requirements = readYaml<Requirements>(file);
  if (!requirements.dependencies) return;
  for (const dependency of requirements.dependencies) {
    const place = join(target, 'charts', dependency.name);
    if (!existsSync(place)) {
      const chart = charts.get(dependency.name);
      if (chart) copyWithDependencies(chart, charts, place);
      else writeEmptyChart(dependency.name, place);
    }
    // Helm ignores the alias of a dependency whose version is not the one asked for.
    dependency.version = readYaml<Chart>(join(place, 'Chart.yaml')).version;
  }
  writeFileSync(file, stringify(requirements, { version: '1.1' }));
}

function writeEmptyChart(name: string, folder: string): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'Chart.yaml'), stringify({ apiVersion: 'v2', name, version: '0.0.0' }));
}

function gather(prefix: string, repository: string, pairs: string, scratch: string): void {
  const date = new Date(git(repository, 'log', '-1', '--format=%cI'));
  date.setUTCFullYear(date.getUTCFullYear() - YEARS);
  const commit = git(repository, 'rev-list', '--first-parent', '-1', `--before=${date.toISOString()}`, 'HEAD');
  if (!commit) throw new Error(`${repository} has no commit from before ${date.toISOString()}. Is it a shallow clone?`);
  const [older, newer] = [unpack(repository, commit, scratch), unpack(repository, 'HEAD', scratch)];
  let count = 0;
  for (const after of newer.values()) {
    const before = older.get(after.name);
    if (!before || before.version === after.version || after.type === 'library') continue;
    const pair = join(pairs, `${prefix}-${basename(after.folder)}`);
    rmSync(pair, { recursive: true, force: true });
    copyWithDependencies(before, older, join(pair, 'before'));
    copyWithDependencies(after, newer, join(pair, 'after'));
    count++;
  }
  const [from, to] = [commit, 'HEAD'].map((each) => git(repository, 'log', '-1', '--format=%H (%cs)', each));
  console.log(`${prefix}: ${count} charts, from ${from} to ${to}`);
}

const [pairs, ...sources] = process.argv.slice(2);
if (!pairs || sources.length === 0 || !sources.every((source) => /^[\w-]+=./.test(source))) {
  console.error('usage: tsx scripts/survey-pairs.ts PAIRS PREFIX=GIT_DIRECTORY...');
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'helm-fixup-pairs-'));
try {
  for (const source of sources) {
    const equals = source.indexOf('=');
    gather(source.slice(0, equals), source.slice(equals + 1), pairs, scratch);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
