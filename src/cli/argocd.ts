// `helm-fixup argocd`. The sidecar's own flags are trusted; an Application's `args` and config file are not.
import { resolve } from 'node:path';
import { isChart } from '../crds/take-in.ts';
import { UsageFailure } from '../findings/failure.ts';
import { readParameters } from '../hosts/argocd/parameters.ts';
import { renderChart } from '../hosts/argocd/render.ts';
import { Repository } from '../hosts/argocd/repository.ts';
import { readConfig } from './config.ts';
import { readFlags } from './flags.ts';
import { OPTION_ROWS, type Given } from './option-table.ts';

export interface Application {
  readonly given: Given;
  render(namespace: string | undefined): Buffer;
}

const WHY = 'An Application may not run a program, reach a cluster or write a file.';

export function readApplication(sidecar: Given, env: NodeJS.ProcessEnv): Application {
  const parameters = readParameters(env);
  const repository = new Repository(env.ARGOCD_APP_SOURCE_PATH);
  const flags = readFlags(parameters.args);
  if (flags.mistake) throw flags.mistake;
  if (flags.command) throw new UsageFailure(`the parameter args takes options, not the command ${flags.command}`, WHY);
  const { config } = flags.given;
  const own = { ...(config === undefined ? {} : readConfig(repository.resolve(config))), ...flags.given };
  for (const [name, row] of OPTION_ROWS) {
    if (name in own && !row.forApplications) throw new UsageFailure(`an Application may not set --${name}`, WHY);
  }
  for (const source of own['crds-from'] ?? []) {
    if (isChart(repository.confine(resolve(source), source)))
      throw new UsageFailure('an Application may not give --crds-from a chart', WHY);
  }
  const given = { ...sidecar, ...own };
  if (given.crds === 'apply') throw new UsageFailure('--crds apply is not for Argo CD, which orders CRDs itself', WHY);
  return { given, render: (namespace) => renderChart(repository, parameters, namespace, env) };
}
