// Argo CD as a host. The sidecar may read more than an Application's author may, so only tracked objects are used.
import { Failure } from '../../../findings/failure.ts';
import type { ChartInput } from '../../../fixes/pin/pin.ts';
import { isTrackedBy, type Application } from '../../../kubernetes/tracking.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import type { Host } from '../../host.ts';
import type { Run } from '../../run.ts';
import { addClusterDefaults } from './defaults.ts';
import { SidecarReader } from './reader.ts';
import { leaveOutCounts } from './replicas.ts';
import { keepLiveTimes } from './times.ts';
import { refuseUntrackedSecrets } from './untracked.ts';

export interface Generation {
  readonly application: Application;
  readonly chart: ChartInput;
  /** The destination's, as Argo CD knows it. */
  readonly kubeVersion: string | undefined;
  /** Whether two renders differ. */
  readonly isDrawing: boolean;
  readonly renderAgain: () => Promise<string>;
  /** The same, but never one that was made ahead. */
  readonly renderLater: () => Promise<string>;
  readonly fixAgain: (text: string) => Promise<readonly KubeObject[]>;
}

/** Fails where the cluster does not answer: a new password is worse than no manifests. */
export async function argoCdHost(objects: readonly KubeObject[], generation: Generation, run: Run): Promise<Host> {
  const { application, renderAgain, fixAgain } = generation;
  const cluster = await run.cluster();
  if (cluster instanceof Failure) throw cluster;
  const reader = new SidecarReader(cluster, await cluster.served(), run.namespace.name ?? '');
  warnOfOtherCluster(generation.kubeVersion, reader.served.version, run);
  const host: Host = {
    reader,
    revisions: undefined,
    isOurs: (live) => isTrackedBy(application, live),
    renderAgain: async () => ({ text: await renderAgain(), unseenHooks: [], chart: generation.chart }),
    async afterPins(pinned, scopes) {
      await keepLiveTimes(pinned, scopes, () => generation.renderLater().then(fixAgain), host, run);
      await leaveOutCounts(pinned, scopes, host, run);
      await addClusterDefaults(pinned, cluster, run);
    },
  };
  if (generation.isDrawing)
    await refuseUntrackedSecrets(objects, () => renderAgain().then(fixAgain), application, reader, run);
  return host;
}

/** Nothing names the destination to a plugin. Its version is the one hint, and is stale for a while after an upgrade. */
function warnOfOtherCluster(told: string | undefined, found: string, { findings }: Run): void {
  const [theirs, ours] = [told, found].map((version) => /\d+\.\d+/.exec(version ?? '')?.[0]);
  if (theirs === undefined || theirs === ours) return;
  findings.step('pins', (recorder) =>
    recorder.warn(
      `the Application's cluster has Kubernetes ${theirs}, but the one that the sidecar reads has ${ours}`,
      'If these are two clusters, no password stays. Name the right one with the parameter cluster.',
    ),
  );
}
