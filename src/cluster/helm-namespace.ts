import { Failure } from '../findings/failure.ts';
import type { Helm } from '../helm/helm.ts';
import { drainedKubeconfig } from './kubeconfig/files.ts';
import { isInPod, podNamespace } from './kubeconfig/pod.ts';
import { select } from './kubeconfig/select.ts';

/** The release namespace as Helm works it out; undefined where neither we nor a second Helm can tell. */
export async function namespaceOfHelm(helm: Helm): Promise<string | undefined> {
  if (helm.namedNamespace) return helm.namedNamespace;
  const choice = helm.cluster();
  if (drainedKubeconfig(choice)) return undefined;
  const ofKubeconfig = (): string =>
    select(choice).namespace ?? (isInPod(choice.env) ? podNamespace(choice.env) : undefined) ?? 'default';
  // Only Helm knows what it makes of a kubeconfig in which we find a fault.
  const ofHelm = async (): Promise<string> => (await helm.ask(['env', 'HELM_NAMESPACE'])).toString().trim();
  return (await unlessFailed(ofKubeconfig)) ?? unlessFailed(ofHelm);
}

async function unlessFailed(find: () => string | Promise<string>): Promise<string | undefined> {
  try {
    return (await find()) || undefined;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
