import { join } from 'node:path';
import { parse } from 'yaml';
import { example, textOf } from './files.ts';
import type { Sandbox } from './sandbox.ts';

export interface App {
  repository: string;
  path?: string;
  /** Where `repository` is only a subtree, the path in the whole. */
  sourcePath?: string;
  name?: string;
  namespace?: string;
  parameters?: object[];
}

/** Runs the command of examples/argocd/plugin.yaml in the folder and the environment that Argo CD documents. */
export function generate(
  sidecar: Sandbox,
  { repository, path = '.', sourcePath = path, name = 'app', namespace = 'shop', parameters }: App,
) {
  const [program, ...args] = parse(textOf(example('argocd/plugin.yaml'))).spec.generate.command;
  const env = {
    ARGOCD_APP_NAME: name,
    ARGOCD_APP_NAMESPACE: namespace,
    ARGOCD_APP_REVISION: 'abc123',
    ARGOCD_APP_SOURCE_PATH: sourcePath,
    ARGOCD_APP_PARAMETERS: JSON.stringify(parameters ?? null),
    KUBE_VERSION: '1.34.3',
    KUBE_API_VERSIONS: 'v1,apps/v1,apps/v1/Deployment,queue.example/v1',
  };
  return sidecar.run(program, args, { cwd: join(repository, path), env });
}
