import { Failure } from '../../findings/failure.ts';

/** We cannot tell which cluster is meant, or cannot sign in to it as Helm does. */
export class UnknownCluster extends Failure {
  constructor(reason: string, remedy = 'Name it with --kube-context, and --kubeconfig if need be.') {
    super(`the cluster is not known: ${reason}`, remedy);
  }
}
