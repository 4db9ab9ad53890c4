// The real programs that tests and benchmarks run, installed from conda-forge into an ignored cache on first use.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CACHE } from './paths.ts';

const USUAL_KUBERNETES = '1.34';
/** The minor version of the tests' API server and controllers. */
const KUBERNETES = process.env.TEST_KUBERNETES || USUAL_KUBERNETES;
export const KUBERNETES_MINOR = Number(KUBERNETES.split('.')[1]);
const SERVER_FOLDER = KUBERNETES === USUAL_KUBERNETES ? 'apiserver' : `apiserver-${KUBERNETES}`;

/** The package, the file in it, and the folder in the cache where that is not the tool's name. */
const TOOLS = {
  helm3: ['kubernetes-helm=3.19', 'bin/helm'],
  helm4: ['kubernetes-helm=4.2', 'bin/helm'],
  // It deletes an object whose apiVersion changes, as 4.0 did.
  'helm4.1.0': ['kubernetes-helm==4.1.0', 'bin/helm'],
  kubectl: ['kubernetes-client=1.34', 'bin/kubectl'],
  apiserver: [`kubernetes-server=${KUBERNETES}`, 'bin/kube-apiserver', SERVER_FOLDER],
  controllers: [`kubernetes-server=${KUBERNETES}`, 'bin/kube-controller-manager', SERVER_FOLDER],
  etcd: ['etcd=3.4', 'bin/etcd'],
  tofu: ['opentofu=1.11', 'bin/tofu'],
  terraform: ['terraform=1.15', 'bin/terraform'],
  'provider-2.17': ['terraform-provider-helm=2.17', 'plugins'],
  'provider-3.0.1': ['terraform-provider-helm=3.0.1', 'plugins'],
  'provider-3.1.2': ['terraform-provider-helm=3.1.2', 'plugins'],
  helmfile: ['helmfile=1.5', 'bin/helmfile'],
  argocd: ['argocd-cli=3.4', 'bin/argocd'],
  redis: ['redis-server', 'bin/redis-server'],
  kustomize: ['kustomize=5.8', 'bin/kustomize'],
  actionlint: ['actionlint=1.7', 'bin/actionlint'],
  shellcheck: ['shellcheck', 'bin/shellcheck'],
  yq: ['go-yq=4.53', 'bin/yq'],
  time: ['time=1.10', 'bin/time'],
} as const;

export type ToolName = keyof typeof TOOLS;
export const TOOL_NAMES = Object.keys(TOOLS) as ToolName[];

/**
 * The path of a program; for a provider, of the folder that serves as a filesystem mirror. TEST_HELM4 names a Helm to
 * use in place of the usual Helm 4.
 */
export function tool(name: ToolName): string {
  if (name === 'helm4' && process.env.TEST_HELM4) return resolve(process.env.TEST_HELM4);
  const [spec, file, folder = name] = TOOLS[name];
  const prefix = join(CACHE, 'tools', folder);
  const path = join(prefix, file);
  if (existsSync(path)) return path;
  console.error(`Installing ${spec} from conda-forge`);
  const args = ['create', '--quiet', '--yes', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', spec];
  const result = spawnSync('micromamba', args, { stdio: ['ignore', 2, 2] });
  if (result.error) {
    throw new Error(`micromamba is needed to install ${spec}, and is not on PATH. See https://mamba.readthedocs.io`);
  }
  if (!existsSync(path)) throw new Error(`micromamba could not install ${spec}`);
  return path;
}

/** Before any test file starts, so that two of them never install one program at once. */
export function installTestTools(): void {
  for (const name of TOOL_NAMES.filter((each) => each !== 'yq' && each !== 'time')) tool(name);
}
