import { UsageFailure } from '../findings/failure.ts';
import { helmOf, type Caller } from '../helm/caller.ts';
import type { ClusterChoice } from '../helm/helm.ts';
import { resolveTarget, type Target } from './kubeconfig.ts';
import { drainedKubeconfig, kubeconfigsOf } from './kubeconfig/files.ts';
import { UnknownCluster } from './kubeconfig/unknown-cluster.ts';

export interface ClusterOptions {
  readonly kubeconfig: string | undefined;
  readonly kubeContext: string | undefined;
}

/** The calling Helm's cluster, or else the one that --kube-context names. A current context alone would be a guess. */
export function findTarget(
  options: ClusterOptions,
  caller: Caller,
  env: NodeJS.ProcessEnv,
): Promise<Target | UnknownCluster> {
  const ours = { kubeconfig: options.kubeconfig, context: options.kubeContext, env, cwd: process.cwd() };
  const ofHelm = helmOf(caller)?.cluster();
  return new Promise((resolve) => resolve(ofHelm ? helmsTarget(ofHelm, ours) : ownTarget(ours)));
}

function ownTarget(ours: ClusterChoice): Target | UnknownCluster {
  return ours.context ? tryToResolve(ours) : new UnknownCluster('no Helm tells us, and there is no --kube-context');
}

function helmsTarget(ofHelm: ClusterChoice, ours: ClusterChoice): Target | UnknownCluster {
  const drained = drainedKubeconfig(ofHelm);
  if (drained)
    return new UnknownCluster(`Helm's kubeconfig ${drained} cannot be read a second time`, 'Give Helm a file.');
  const target = tryToResolve(ofHelm);
  if (target instanceof UnknownCluster || (ours.kubeconfig ?? ours.context) === undefined) return target;
  const { kubeconfig, env, cwd } = ours.kubeconfig === undefined ? ofHelm : ours;
  const choice = { kubeconfig, env, cwd, context: ours.context ?? ofHelm.context };
  const own = tryToResolve(choice);
  if (!(own instanceof UnknownCluster) && own.context === target.context && own.server === target.server) return target;
  const named =
    own instanceof UnknownCluster
      ? `context ${ours.context ?? '(current)'} of ${kubeconfigsOf(choice).join(', ')}`
      : describe(own);
  const remedy = "Take --kubeconfig and --kube-context away, since we use Helm's, or make the two agree.";
  throw new UsageFailure(`our cluster is ${named}, but Helm's is ${describe(target)}`, remedy);
}

function tryToResolve(choice: ClusterChoice): Target | UnknownCluster {
  try {
    return resolveTarget(choice);
  } catch (error) {
    if (error instanceof UnknownCluster) return error;
    throw error;
  }
}

function describe({ context, server }: Target): string {
  return context ? `context ${context} (${server})` : server;
}
