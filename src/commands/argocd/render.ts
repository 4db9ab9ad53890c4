// Renders an Application's chart with the arguments that Argo CD's own Helm support gives.
import { noop, once } from 'lodash-es';
import { Failure, UsageFailure } from '../../findings/failure.ts';
import { helmProgram } from '../../helm/version.ts';
import { runProgram, type Outcome } from '../../system/programs.ts';
import { buildDependencies } from './dependencies.ts';
import type { Parameters } from './parameters.ts';
import type { Repository } from './repository.ts';
import { findValuesFiles, refuseRemote } from './values-files.ts';

const MISSING_DEPENDENCY = /found in (?:Chart|requirements)\.yaml, but missing in charts/;
/** Any other key would end early, and Helm would take the rest of it for a path. */
const WHOLE_KEY = /^(?:[^\\=,]|\\[^])+$/;

/** Each call gives a render of its own. The first `ahead` of them start now, side by side. */
export function startRenders(
  ahead: number,
  repository: Repository,
  parameters: Parameters,
  namespace: string | undefined,
  env: NodeJS.ProcessEnv,
): () => Promise<Buffer> {
  repository.confine(repository.folder);
  const args = templateArgs(repository, parameters, namespace, env);
  const template = (): Promise<Outcome> => runProgram(helmProgram(env), args, { env, input: parameters.values });
  const started = Array.from({ length: ahead }, template);
  // No render may read the chart while its dependencies are being written.
  const build = once(() => Promise.allSettled(started).then(() => buildDependencies(repository, env)));
  for (const each of started) each.catch(noop);
  let taken = 0;
  return async () => {
    let outcome = await (started[taken++] ?? template());
    if (outcome.problem && MISSING_DEPENDENCY.test(outcome.stderr)) outcome = await build().then(template);
    if (outcome.problem)
      throw new Failure(`helm template ${outcome.problem}`, "Correct the chart or the Application's values.");
    return outcome.stdout;
  };
}

/** Each value is joined to its flag, so that none can be taken for a flag. */
function templateArgs(
  repository: Repository,
  parameters: Parameters,
  namespace: string | undefined,
  env: NodeJS.ProcessEnv,
): string[] {
  const files = findValuesFiles(parameters.valuesFiles, repository, parameters.ignoresMissingFiles);
  return [
    'template',
    '.',
    `--name-template=${parameters.releaseName}`,
    ...(namespace ? [`--namespace=${namespace}`] : []),
    ...(env.KUBE_VERSION ? [`--kube-version=${env.KUBE_VERSION}`] : []),
    ...(env.KUBE_API_VERSIONS ?? '').split(',').flatMap((version) => (version ? `--api-versions=${version}` : [])),
    ...Object.entries(parameters.set).map(([key, value]) => `--set=${key}=${escapeCommas(value)}`),
    ...Object.entries(parameters.setString).map(([key, value]) => `--set-string=${key}=${escapeCommas(value)}`),
    ...Object.entries(parameters.setFile).map(([key, path]) => setFileArg(key, path, repository)),
    // Helm reads this flag as CSV, where a comma in a file's name would start another path.
    ...files.map((file) => `--values="${file.replaceAll('"', '""')}"`),
    ...(parameters.values === undefined ? [] : ['--values=-']),
    ...(parameters.skipsCrds ? [] : ['--include-crds']),
    ...(parameters.skipsTests ? ['--skip-tests'] : []),
    ...(parameters.skipsSchemaValidation ? ['--skip-schema-validation'] : []),
  ];
}

/** `{a,b}` is Helm's way to write a list. */
function escapeCommas(value: string): string {
  return value.startsWith('{') && value.endsWith('}') ? value : value.replace(/(?<!\\),/g, '\\,');
}

function setFileArg(key: string, path: string, repository: Repository): string {
  if (!WHOLE_KEY.test(key))
    throw new UsageFailure(`${JSON.stringify(key)} is no key for set-file`, 'Put a backslash before a "=" or a ",".');
  refuseRemote(path, repository);
  return `--set-file=${key}=${repository.resolve(path).replace(/[\\,]/g, '\\$&')}`;
}
