import { UsageFailure } from '../findings/failure.ts';
import { helmOf, type Caller } from '../helm/caller.ts';
import { kubeconfigsOf } from '../helm/calling-helm.ts';
import { resolveTarget, UnknownCluster, type Target } from './kubeconfig.ts';

export interface ClusterOptions {
  readonly kubeconfig: string | undefined;
  readonly kubeContext: string | undefined;
}

/** The calling Helm's cluster, or else the one that --kube-context names. A current context alone would be a guess. */
export async function findTarget(
  options: ClusterOptions,
  caller: Caller,
  env: NodeJS.ProcessEnv,
): Promise<Target | UnknownCluster> {
  const ofHelm = helmOf(caller)?.cluster();
  const ourFiles = kubeconfigsOf(options.kubeconfig, env, process.cwd());
  try {
    if (!ofHelm) {
      if (options.kubeContext === undefined)
        return new UnknownCluster('no Helm tells us, and there is no --kube-context');
      return await resolveTarget({ kubeconfigs: ourFiles, context: options.kubeContext });
    }
    const target = await resolveTarget(ofHelm);
    if (options.kubeconfig === undefined && options.kubeContext === undefined) return target;
    const kubeconfigs = options.kubeconfig === undefined ? ofHelm.kubeconfigs : ourFiles;
    const ours = await resolveTarget({ kubeconfigs, context: options.kubeContext ?? ofHelm.context }).catch(asValue);
    if (!(ours instanceof UnknownCluster) && ours.context === target.context && ours.server === target.server)
      return target;
    const named =
      ours instanceof UnknownCluster
        ? `context ${options.kubeContext ?? '(current)'} of ${kubeconfigs.join(', ')}`
        : describe(ours);
    const remedy = "Take --kubeconfig and --kube-context away, since we use Helm's, or make the two agree.";
    throw new UsageFailure(`our cluster is ${named}, but Helm's is ${describe(target)}`, remedy);
  } catch (error) {
    return asValue(error);
  }
}

function asValue(error: unknown): UnknownCluster {
  if (error instanceof UnknownCluster) return error;
  throw error;
}

function describe({ context, server }: Target): string {
  return context ? `context ${context} (${server})` : server;
}
