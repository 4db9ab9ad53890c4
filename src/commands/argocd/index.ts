// The sidecar's own flags are trusted; an Application's `args` and config file are not.
import { isAbsolute, resolve } from 'node:path';
import { mapValues } from 'lodash-es';
import { readConfigFiles } from '../../config/config-file.ts';
import { FLAG_ROWS, readFlags } from '../../config/flags.ts';
import { givenIn, optionsOf, type Layer } from '../../config/options.ts';
import { optionRow } from '../../config/schema.ts';
import { isChart } from '../../crds/sources.ts';
import { UsageFailure } from '../../findings/failure.ts';
import type { Application } from '../../kubernetes/tracking.ts';
import { startRun } from '../../pipeline/start.ts';
import { flagsBut, type Command } from '../command.ts';
import { runFilter } from '../filter.ts';
import { sidecarTarget } from './cluster.ts';
import { fixingFor } from './generation.ts';
import { readParameters } from './parameters.ts';
import { startRenders } from './render.ts';
import { Repository } from './repository.ts';

const WHY = 'An Application may not run a program, reach a cluster or write a file.';

export const argocdCommand: Command = {
  name: 'argocd',
  usage: '[options]',
  summary: 'the generate command of an Argo CD plugin',
  details: `It renders the Application's chart as Argo CD would, and prints the result of the filter.
The Application's parameter "args" merges over the options given here.`,
  flags: [...flagsBut('fail-on', 'remember', 'reset-options', 'recreate', 'release'), 'in-cluster'],
  async run(invocation) {
    const { env } = invocation.world;
    const sidecar = invocation.layers();
    const parameters = readParameters(env);
    const repository = new Repository(env.ARGOCD_APP_SOURCE_PATH);
    const layers = [...sidecar, ...applicationLayers(parameters.args, repository)];
    if (givenIn(layers).crds === 'apply')
      throw new UsageFailure('--crds apply is not for Argo CD, which orders CRDs itself', WHY);
    const inCluster = invocation.flags.control['in-cluster'] ?? false;
    const target = sidecarTarget(optionsOf(sidecar).config, inCluster, parameters.cluster, env);
    const application: Application = {
      name: env.ARGOCD_APP_NAME ?? '',
      namespace: env.ARGOCD_APP_NAMESPACE || undefined,
      installation: env.HELM_FIXUP_INSTALLATION_ID || undefined,
      hasCluster: target !== undefined,
    };
    const name = parameters.releaseName;
    const run = await startRun(invocation, layers, { kind: 'argocd', ...application }, { name, target });
    const renders = startRenders(repository, parameters, run, env);
    return runFilter(invocation, run, () => renders.first, fixingFor(application, renders, run, env));
  },
};

function applicationLayers(args: readonly string[], repository: Repository): Layer[] {
  const { given, control, operands, mistake } = readFlags(args);
  if (mistake) throw mistake;
  if (operands.length > 0) throw new UsageFailure(`the parameter args takes options, not ${operands[0]}`, WHY);
  const paths = (control.config ?? []).map((path) => path && repository.resolve(path));
  const layers = [...readConfigFiles(paths, repository), { given: fromRoot(given, repository), files: repository }];
  const own = { ...givenIn(layers), ...control };
  for (const [name, row] of FLAG_ROWS) {
    if (name in own && !row.forApplications) throw new UsageFailure(`an Application may not set --${name}`, WHY);
  }
  for (const source of optionsOf(layers).config['crds-from'] ?? []) {
    if (isChart(repository.confine(resolve(source), source)))
      throw new UsageFailure('an Application may not give --crds-from a chart', WHY);
  }
  return layers;
}

/** An absolute path in `args` starts at the repository's root, as one in `values-files` does. */
function fromRoot(given: Layer['given'], repository: Repository): Layer['given'] {
  const rooted = (path: unknown): unknown =>
    typeof path === 'string' && isAbsolute(path) ? repository.resolve(path) : path;
  return mapValues(given, (value, name) =>
    optionRow(name)?.names && Array.isArray(value) ? value.map(rooted) : value,
  );
}
