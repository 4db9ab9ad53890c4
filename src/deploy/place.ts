// The cluster and the namespace that a command means, and a release in them.
import { namespaceOfHelm } from '../cluster/helm-namespace.ts';
import { resolveTarget } from '../cluster/kubeconfig.ts';
import { Cluster } from '../cluster/objects.ts';
import { Failure } from '../findings/failure.ts';
import { secondsOf } from '../helm/command-line.ts';
import type { ReleaseId } from '../kubernetes/ownership.ts';
import { askedHistory } from '../release/asked-history.ts';
import type { History } from '../release/history.ts';
import { ReleaseStore } from '../release/store.ts';
import type { Session } from './session.ts';

export interface Place {
  readonly cluster: Cluster;
  readonly namespace: string;
}

/** What every step on one release works from. */
export interface Job {
  readonly session: Session;
  readonly cluster: Cluster;
  readonly release: ReleaseId;
  /** Undefined where Helm keeps its releases outside the cluster. */
  readonly store: ReleaseStore | undefined;
  /** Helm's --timeout. */
  readonly timeoutSeconds: number;
  /** Reads it anew. */
  history(): Promise<History>;
}

export async function findPlace({ helm, invocation }: Session): Promise<Place> {
  try {
    const target = {
      ...resolveTarget(helm.cluster()),
      tell: (text: string): void => invocation.world.stderr.write(text),
    };
    return { cluster: new Cluster(target), namespace: (await namespaceOfHelm(helm)) ?? 'default' };
  } catch (error) {
    throw error instanceof Failure
      ? new Failure(error.message, "Check Helm's --kubeconfig and --kube-context.")
      : error;
  }
}

export function jobFor(session: Session, { cluster, namespace }: Place, name: string): Job {
  const { commandLine, call } = session.helm;
  const store = ReleaseStore.of(cluster, call.env.HELM_DRIVER, namespace, name);
  return {
    session,
    cluster,
    store,
    release: { name, namespace },
    timeoutSeconds: secondsOf(commandLine.value('timeout') ?? '5m'),
    history: async () => store?.history() ?? askedHistory(await session.callingHelm(commandLine), name),
  };
}
