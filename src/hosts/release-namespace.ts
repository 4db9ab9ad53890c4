import { UsageFailure } from '../findings/failure.ts';
import type { ReleaseNamespace } from '../fixes/fix.ts';
import { isNamespaceName } from '../kubernetes/names.ts';
import { helmOf, type Caller } from './caller.ts';

const HOW_TO_PASS: Readonly<Record<Caller['kind'], string>> = {
  helm: "Helm's kubeconfig cannot be read a second time, so give Helm -n NAME.",
  provider: 'Terraform does not tell it. In postrender, pass args = ["--namespace", "NAME"].',
  argocd: "Set the Application's spec.destination.namespace.",
  person: 'Pass --namespace NAME.',
  unknown: 'Pass --namespace NAME; through Helm that is --post-renderer-args --namespace=NAME.',
};

/** An inherited HELM_NAMESPACE is never read, since it is stale whenever Helm was given -n. */
export function releaseNamespace(given: string | undefined, caller: Caller): ReleaseNamespace {
  const helm = helmOf(caller);
  const ofHelm = given === undefined ? undefined : helm?.namespace();
  if (ofHelm !== undefined && ofHelm !== given) {
    const message = `our namespace is ${given}, but Helm's is ${ofHelm}`;
    throw new UsageFailure(message, "Take ours away, since we read Helm's, or make the two agree.");
  }
  const known = (): string | undefined => given ?? (caller.kind === 'argocd' ? caller.namespace : helm?.namespace());
  return {
    known,
    required(): string {
      const name = known();
      if (!name) throw new UsageFailure('the release namespace is not known', HOW_TO_PASS[caller.kind]);
      return checkedNamespace(name);
    },
  };
}

export function checkedNamespace(name: string): string {
  if (isNamespaceName(name)) return name;
  const remedy = 'A namespace is 1 to 63 lower-case letters, digits and inner hyphens.';
  throw new UsageFailure(
    name === '' ? 'the namespace is empty' : `${JSON.stringify(name)} is not a valid namespace`,
    remedy,
  );
}
