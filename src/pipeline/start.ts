// Settles the options, the namespace and the release of a run.
import { noop, once } from 'lodash-es';
import type { Target } from '../cluster/kubeconfig.ts';
import type { LiveObjects } from '../cluster/live-objects.ts';
import type { Cluster } from '../cluster/objects.ts';
import { findTarget } from '../cluster/target.ts';
import type { Layer } from '../config/options.ts';
import { Failure } from '../findings/failure.ts';
import { helmOf, type Caller } from '../helm/caller.ts';
import { askedHistory } from '../release/asked-history.ts';
import { readRelease, type ReleaseState } from '../release/history.ts';
import { clusterOf, quickHistory } from '../release/quick-history.ts';
import { settleOptions } from '../remember/recall.ts';
import type { Invocation } from './invocation.ts';
import { releaseNamespace } from './namespace.ts';
import type { Run } from './run.ts';

/** What a command that runs Helm itself has read already. */
export interface Known {
  /** The release's name, where no Helm tells it. */
  readonly name?: string;
  readonly release?: ReleaseState;
  readonly cluster?: Cluster;
  /** Given where the command chooses the cluster by rules of its own. */
  readonly target?: Target;
}

export async function startRun(
  invocation: Invocation,
  layers: readonly Layer[],
  caller: Caller,
  known: Known = {},
): Promise<Run> {
  const { findings, messages, world } = invocation;
  const { release, connected } = {
    connected: known.cluster,
    ...(known.release ? { release: known.release } : await releaseOf(caller, invocation)),
  };
  const releaseName = known.name ?? helmOf(caller)?.release;
  const settled = await settleOptions(invocation, layers, release, releaseName);
  const { settings } = settled;
  const namespace = await releaseNamespace(settings.namespace, caller);
  const target = once(async (): Promise<Target | Failure> => {
    const found = known.target ?? (await findTarget(settings, caller, world.env));
    return found instanceof Failure
      ? found
      : (connected?.target ?? { ...found, tell: (text) => messages.relay(text.trimEnd()) });
  });
  const cluster = once(async (): Promise<Cluster | Failure> => {
    const found = await target();
    return found instanceof Failure ? found : (connected ?? new (await import('../cluster/objects.ts')).Cluster(found));
  });
  const liveObjects = once(async (): Promise<LiveObjects | Failure> => {
    const found = await cluster();
    if (found instanceof Failure) return found;
    const { LiveObjects } = await import('../cluster/live-objects.ts');
    return new LiveObjects(found, await found.served(), namespace.required());
  });
  return { ...settled, caller, release, releaseName, namespace, findings, messages, target, cluster, liveObjects };
}

/** With the connection by which it was read, which the run goes on using. */
async function releaseOf(
  caller: Caller,
  { messages }: Invocation,
): Promise<{ release: ReleaseState; connected?: Cluster }> {
  const helm = helmOf(caller);
  if (helm?.verb !== 'upgrade') return { release: { kind: 'absent' } };
  const connect = clusterOf(helm, (text) => messages.relay(text.trimEnd()));
  const history =
    helm.release === undefined ? askedHistory(helm, undefined) : quickHistory(helm, helm.release, connect);
  const [release, cluster] = await Promise.all([
    readRelease(history, helm.commandLine.isOn('install')),
    connect().then(withDiscoveryBegun),
  ]);
  return { release, connected: cluster instanceof Failure ? undefined : cluster };
}

/** The pins will ask what it serves, and meet any failure then. */
function withDiscoveryBegun(cluster: Cluster | Failure): Cluster | Failure {
  if (!(cluster instanceof Failure)) cluster.served().catch(noop);
  return cluster;
}
