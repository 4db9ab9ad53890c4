// Builds the dependencies that a chart lists and its folder lacks, as Argo CD does for a native source.
import { join, resolve } from 'node:path';
import { Failure } from '../../findings/failure.ts';
import { helmProgram } from '../../helm/version.ts';
import { copyFile, kindOfPath, makeTemporaryFolder, readFile, remove } from '../../system/files.ts';
import { runProgram } from '../../system/programs.ts';
import { readData } from '../../yaml/data.ts';
import { isFields } from '../../yaml/value.ts';
import type { Repository } from './repository.ts';

const DEPENDENCY_FILES = ['Chart.yaml', 'Chart.lock', 'requirements.yaml', 'requirements.lock'];

export async function buildDependencies(repository: Repository, env: NodeJS.ProcessEnv): Promise<void> {
  const sources = dependencySources(repository.folder);
  for (const source of sources.filter((url) => url.startsWith('file://'))) {
    repository.confine(resolve(repository.folder, source.slice('file://'.length)), `the dependency ${source}`);
  }
  // One Application's chart repositories must not stay behind for the next, so they go into a copy of the sidecar's.
  const home = makeTemporaryFolder();
  try {
    const shared = (await runProgram(helmProgram(env), ['env', 'HELM_REPOSITORY_CONFIG'], { env })).stdout
      .toString()
      .trim();
    const own = { ...env, HELM_REPOSITORY_CONFIG: join(home, 'repositories.yaml'), HELM_REPOSITORY_CACHE: home };
    if (kindOfPath(shared)) copyFile(shared, own.HELM_REPOSITORY_CONFIG);
    // This fails for a private repository that the sidecar has a login for; the build reports any that matter.
    for (const [index, url] of sources.filter((each) => /^https?:\/\//.test(each)).entries())
      await runProgram(helmProgram(env), ['repo', 'add', '--', `dependency-${index}`, url], { env: own });
    const { problem } = await runProgram(helmProgram(env), ['dependency', 'build'], { env: own });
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
