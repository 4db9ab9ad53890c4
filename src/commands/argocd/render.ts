// Renders an Application's chart with the arguments that Argo CD's own Helm support gives.
import { join, resolve } from 'node:path';
import { Failure } from '../../findings/failure.ts';
import { copyFile, kindOfPath, makeTemporaryFolder, readFile, remove } from '../../system/files.ts';
import { runProgram } from '../../system/programs.ts';
import { readData } from '../../yaml/data.ts';
import { isFields } from '../../yaml/value.ts';
import type { Parameters } from './parameters.ts';
import type { Repository } from './repository.ts';
import { findValuesFiles } from './values-files.ts';

const MISSING_DEPENDENCY = /found in (?:Chart|requirements)\.yaml, but missing in charts/;
const DEPENDENCY_FILES = ['Chart.yaml', 'Chart.lock', 'requirements.yaml', 'requirements.lock'];

export async function renderChart(
  repository: Repository,
  parameters: Parameters,
  namespace: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<Buffer> {
  repository.confine(repository.folder);
  // Each value is joined to its flag, so that none can be taken for a flag.
  const args = [
    'template',
    '.',
    `--name-template=${parameters.releaseName}`,
    ...(namespace ? [`--namespace=${namespace}`] : []),
    ...(env.KUBE_VERSION ? [`--kube-version=${env.KUBE_VERSION}`] : []),
    ...(env.KUBE_API_VERSIONS ?? '').split(',').flatMap((version) => (version ? `--api-versions=${version}` : [])),
    ...Object.entries(parameters.set).map(([key, value]) => `--set=${key}=${escapeCommas(value)}`),
    // Helm reads this flag as CSV, where a comma in a file's name would start another path.
    ...findValuesFiles(parameters.valuesFiles, repository).map((file) => `--values="${file.replaceAll('"', '""')}"`),
    ...(parameters.values === undefined ? [] : ['--values=-']),
    '--include-crds',
  ];
  const options = { env, input: parameters.values };
  let outcome = await runProgram('helm', args, options);
  if (outcome.problem && MISSING_DEPENDENCY.test(outcome.stderr)) {
    await buildDependencies(repository, env);
    outcome = await runProgram('helm', args, options);
  }
  if (outcome.problem)
    throw new Failure(`helm template ${outcome.problem}`, "Correct the chart or the Application's values.");
  return outcome.stdout;
}

/** `{a,b}` is Helm's way to write a list. */
function escapeCommas(value: string): string {
  return value.startsWith('{') && value.endsWith('}') ? value : value.replace(/(?<!\\),/g, '\\,');
}

async function buildDependencies(repository: Repository, env: NodeJS.ProcessEnv): Promise<void> {
  const sources = dependencySources(repository.folder);
  for (const source of sources.filter((url) => url.startsWith('file://'))) {
    repository.confine(resolve(repository.folder, source.slice('file://'.length)), `the dependency ${source}`);
  }
  // One Application's chart repositories must not stay behind for the next, so they go into a copy of the sidecar's.
  const home = makeTemporaryFolder();
  try {
    const shared = (await runProgram('helm', ['env', 'HELM_REPOSITORY_CONFIG'], { env })).stdout.toString().trim();
    const own = { ...env, HELM_REPOSITORY_CONFIG: join(home, 'repositories.yaml'), HELM_REPOSITORY_CACHE: home };
    if (kindOfPath(shared)) copyFile(shared, own.HELM_REPOSITORY_CONFIG);
    // This fails for a private repository that the sidecar has a login for; the build reports any that matter.
    for (const [index, url] of sources.filter((each) => /^https?:\/\//.test(each)).entries())
      await runProgram('helm', ['repo', 'add', '--', `dependency-${index}`, url], { env: own });
    const { problem } = await runProgram('helm', ['dependency', 'build'], { env: own });
    if (problem)
      throw new Failure(`helm dependency build ${problem}`, 'Commit the dependencies, or let the sidecar reach them.');
  } finally {
    remove(home);
  }
}

/** Go matches a field's name in any case, so `Repository` counts too. */
function dependencySources(chart: string): string[] {
  const files = DEPENDENCY_FILES.filter((name) => kindOfPath(join(chart, name)));
  const fieldsNamed = (name: string, values: unknown[]): unknown[] =>
    values.flatMap((value) =>
      Object.entries(isFields(value) ? value : {}).flatMap(([key, field]) => (key.toUpperCase() === name ? field : [])),
    );
  const documents = files.flatMap((name) => readData(readFile(join(chart, name)), name));
  const sources = fieldsNamed('REPOSITORY', fieldsNamed('DEPENDENCIES', documents));
  return [...new Set(sources.filter((source) => typeof source === 'string'))];
}
