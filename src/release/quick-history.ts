// For a reader of many revisions: one request costs far less than one more Helm.
import { once } from 'lodash-es';
import { namespaceOfHelm } from '../cluster/helm-namespace.ts';
import type { Cluster } from '../cluster/objects.ts';
import { findTarget } from '../cluster/target.ts';
import { Failure } from '../findings/failure.ts';
import type { CallingHelm } from '../helm/calling-helm.ts';
import { askedHistory } from './asked-history.ts';
import type { History } from './history.ts';

type Connect = () => Promise<Cluster | Failure>;

/** Helm's own cluster, looked for at the first question. */
export function clusterOf(helm: CallingHelm, tell: (text: string) => void): Connect {
  return once(async () => {
    const ours = { kubeconfig: undefined, kubeContext: undefined };
    const target = await findTarget(ours, { kind: 'helm', helm }, helm.call.env);
    return target instanceof Failure
      ? target
      : new (await import('../cluster/objects.ts')).Cluster({ ...target, tell });
  });
}

/** It asks the API server, and Helm where the releases are stored elsewhere or we cannot sign in as Helm does. */
export function quickHistory(helm: CallingHelm, release: string, connect: Connect): History {
  const chosen = once(async () => (await storedHistory(helm, release, connect)) ?? askedHistory(helm, release));
  return { list: async () => (await chosen()).list(), read: async (revision) => (await chosen()).read(revision) };
}

async function storedHistory(helm: CallingHelm, release: string, connect: Connect): Promise<History | undefined> {
  try {
    const [cluster, namespace] = [await connect(), await namespaceOfHelm(helm)];
    if (cluster instanceof Failure || namespace === undefined) return undefined;
    const { ReleaseStore } = await import('./store.ts');
    const history = ReleaseStore.of(cluster, helm.call.env.HELM_DRIVER, namespace, release)?.history();
    await history?.list();
    return history;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
