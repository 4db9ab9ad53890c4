// Renders an Application's chart with the arguments that Argo CD's own Helm support gives.
import { noop, once } from 'lodash-es';
import { Failure, UsageFailure } from '../../findings/failure.ts';
import type { ChartInput } from '../../fixes/pin/pin.ts';
import { helmProgram } from '../../helm/version.ts';
import type { Run } from '../../pipeline/run.ts';
import { runProgram, type Outcome } from '../../system/programs.ts';
import { buildDependencies } from './dependencies.ts';
import { chartInputOf } from './given-values.ts';
import { mayDraw } from './may-draw.ts';
import type { Parameters } from './parameters.ts';
import type { Repository } from './repository.ts';
import { findValuesFiles, refuseRemote } from './values-files.ts';

const MISSING_DEPENDENCY = /found in (?:Chart|requirements)\.yaml, but missing in charts/;
/** Any other key would end early, and Helm would take the rest of it for a path. */
const WHOLE_KEY = /^(?:[^\\=,]|\\[^])+$/;

export interface Renders {
  readonly first: Promise<Buffer>;
  /** It tells what the chart draws at random. There is none under `--skip pin-secrets`. */
  readonly second: Promise<Buffer> | undefined;
  readonly more: () => Promise<Buffer>;
  /** What they are made from. */
  readonly chart: ChartInput;
}

/** The first two run side by side. */
export function startRenders(
  repository: Repository,
  parameters: Parameters,
  run: Run,
  env: NodeJS.ProcessEnv,
): Renders {
  repository.confine(repository.folder);
  const args = templateArgs(repository, parameters, run.namespace.name, env);
  const running: Promise<Outcome>[] = [];
  const template = (): Promise<Outcome> => runProgram(helmProgram(env), args, { env, input: parameters.values });
  // No render may read the chart while its dependencies are being written.
  const build = once(() => Promise.allSettled(running).then(() => buildDependencies(repository, env)));
  let hasBuilt = false;
  const more = async (): Promise<Buffer> => {
    const attempt = template();
    running.push(attempt);
    let outcome = await attempt;
    if (outcome.problem && MISSING_DEPENDENCY.test(outcome.stderr)) {
      hasBuilt = true;
      outcome = await build().then(template);
    }
    if (outcome.problem)
      throw new Failure(`helm template ${outcome.problem}`, "Correct the chart or the Application's values.");
    return outcome.stdout;
  };
  const first = more();
  // The scan below may fail first.
  first.catch(noop);
  const another = (): Promise<Buffer> =>
    mayDraw(parameters, repository) ? more() : first.then((text) => (hasBuilt ? more() : text));
  const second = run.settings.skip.includes('pin-secrets') ? undefined : another();
  return { first, second, more, chart: chartInputOf(parameters, repository) };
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
