// What the commands read of the cluster before they write to it.
import * as v from 'valibot';
import { Client, ClusterFailure } from '../../cluster/client.ts';
import type { Target } from '../../cluster/kubeconfig.ts';
import { LIVE_METADATA, type LiveMetadata } from '../../cluster/live-objects.ts';
import { prefetchOpenApi } from '../../cluster/openapi.ts';
import { readServed, type Served } from '../../cluster/served.ts';
import { Failure } from '../../findings/failure.ts';
import type { CallingHelm } from '../../helm/calling-helm.ts';
import { REMOVED_APIS } from '../../kubernetes/removed-apis.ts';
import type { Run } from '../filter/run.ts';

export interface Cluster {
  readonly target: Target;
  readonly served: Served;
  readonly releaseNamespace: LiveNamespace;
}

/** `hidden` is one that this user may not read. */
export type LiveNamespace = LiveMetadata | 'absent' | 'hidden';

export const READ_SECONDS = 30;

/** Undefined where Helm itself asks no cluster. */
export async function readCluster(run: Run, helm: CallingHelm): Promise<Cluster | undefined> {
  if (!helm.asksCluster) return undefined;
  const target = await run.target();
  if (target instanceof Failure) {
    throw new Failure(target.message, "Check Helm's --kubeconfig and --kube-context.");
  }
  if (run.settings.conform) prefetchOpenApi(target);
  const client = new Client(target, READ_SECONDS);
  const [served, releaseNamespace] = await Promise.all([
    readServed(client),
    readNamespace(client, run.namespace.required()),
  ]);
  return { target, served, releaseNamespace };
}

export async function readNamespace(client: Client, name: string): Promise<LiveNamespace> {
  const path = `/api/v1/namespaces/${encodeURIComponent(name)}`;
  try {
    return (await client.find({ path, shape: v.object({ metadata: LIVE_METADATA }) }))?.metadata ?? 'absent';
  } catch (error) {
    if (error instanceof ClusterFailure && error.status === 403) return 'hidden';
    throw error;
  }
}

/** With no cluster to ask: the removed APIs that Helm's --kube-version still has, and those of its --api-versions. */
export function assumedKinds({ commandLine }: CallingHelm): Set<string> {
  const minorOf = (version: string | undefined): number => Number(version?.match(/\d+/g)?.[1] ?? Infinity);
  const minor = minorOf(commandLine.value('kube-version'));
  const named = commandLine.values('api-versions').flatMap((list) => list.split(','));
  const remaining = REMOVED_APIS.filter(({ removedIn }) => minor < minorOf(removedIn));
  return new Set([...named, ...remaining.flatMap((api) => api.kinds.map((kind) => `${api.apiVersion}/${kind}`))]);
}
