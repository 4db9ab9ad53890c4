import { namespaceOfHelm } from '../cluster/helm-namespace.ts';
import { UsageFailure } from '../findings/failure.ts';
import { helmOf, type Caller } from '../helm/caller.ts';
import { ReleaseNamespace } from '../kubernetes/release-namespace.ts';

const HOW_TO_PASS: Readonly<Record<Caller['kind'], string>> = {
  helm: "Helm's kubeconfig cannot be read a second time, so give Helm -n NAME.",
  provider: 'Terraform does not tell it. In postrender, pass args = ["--namespace", "NAME"].',
  argocd: "Set the Application's spec.destination.namespace.",
  person: 'Pass --namespace NAME.',
  unknown: 'Pass --namespace NAME; through Helm that is --post-renderer-args --namespace=NAME.',
};

/** HELM_NAMESPACE counts only as a part of Helm's own settings, since it is stale whenever Helm was given -n. */
export async function releaseNamespace(given: string | undefined, caller: Caller): Promise<ReleaseNamespace> {
  const helm = helmOf(caller);
  const ofHelm = helm && (await namespaceOfHelm(helm));
  if (given !== undefined && ofHelm !== undefined && ofHelm !== given) {
    const message = `our namespace is ${given}, but Helm's is ${ofHelm}`;
    throw new UsageFailure(message, "Take ours away, since we read Helm's, or make the two agree.");
  }
  return new ReleaseNamespace(
    given ?? (caller.kind === 'argocd' ? caller.namespace : ofHelm),
    HOW_TO_PASS[caller.kind],
  );
}
