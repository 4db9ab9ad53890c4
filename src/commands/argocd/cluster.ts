// Which cluster the sidecar reads. Argo CD does not tell a plugin, so its operator names them all.
import { podTarget, resolveTarget, type Target } from '../../cluster/kubeconfig.ts';
import type { Config } from '../../config/schema.ts';
import { UsageFailure } from '../../findings/failure.ts';

/** `sidecar` holds the operator's options alone, and `chosen` is the Application's parameter. */
export function sidecarTarget(
  { kubeconfig, 'kube-context': standard }: Config,
  inCluster: boolean,
  chosen: string | undefined,
  env: NodeJS.ProcessEnv,
): Target | undefined {
  if (inCluster && standard !== undefined) {
    const remedy = 'Keep the one that is meant for an Application with no parameter cluster.';
    throw new UsageFailure('--in-cluster and --kube-context each name a cluster', remedy);
  }
  if (chosen !== undefined && !inCluster && (standard ?? kubeconfig) === undefined) {
    const remedy = "Its operator can add --kubeconfig FILE to the plugin's command.";
    throw new UsageFailure('the parameter cluster is set, but the sidecar may read no cluster', remedy);
  }
  const [context, surroundings] = [chosen ?? standard, { env, cwd: process.cwd() }];
  if (context !== undefined) return resolveTarget({ ...surroundings, kubeconfig, context });
  return inCluster ? podTarget(surroundings) : undefined;
}
