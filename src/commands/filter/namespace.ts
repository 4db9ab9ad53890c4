import { UsageFailure } from '../../findings/failure.ts';
import { helmOf, type Caller } from '../../helm/caller.ts';
import { ReleaseNamespace } from '../../kubernetes/release-namespace.ts';

const HOW_TO_PASS: Readonly<Record<Caller['kind'], string>> = {
  helm: "Helm's kubeconfig cannot be read a second time, so give Helm -n NAME.",
  provider: 'Terraform does not tell it. In postrender, pass args = ["--namespace", "NAME"].',
  argocd: "Set the Application's spec.destination.namespace.",
  person: 'Pass --namespace NAME.',
  unknown: 'Pass --namespace NAME; through Helm that is --post-renderer-args --namespace=NAME.',
};

/** An inherited HELM_NAMESPACE is never read, since it is stale whenever Helm was given -n. */
export function releaseNamespace(given: string | undefined, caller: Caller): ReleaseNamespace {
  const ofHelm = helmOf(caller)?.namespace();
  if (given !== undefined && ofHelm !== undefined && ofHelm !== given) {
    const message = `our namespace is ${given}, but Helm's is ${ofHelm}`;
    throw new UsageFailure(message, "Take ours away, since we read Helm's, or make the two agree.");
  }
  return new ReleaseNamespace(
    given ?? (caller.kind === 'argocd' ? caller.namespace : ofHelm),
    HOW_TO_PASS[caller.kind],
  );
}
