import type { Target } from '../cluster/kubeconfig.ts';
import type { LiveObjects } from '../cluster/live-objects.ts';
import type { Cluster } from '../cluster/objects.ts';
import type { Failure } from '../findings/failure.ts';
import type { Findings } from '../findings/recorder.ts';
import type { Caller } from '../helm/caller.ts';
import type { ReleaseNamespace } from '../kubernetes/release-namespace.ts';
import type { Messages } from '../output/messages.ts';
import type { ReleaseState } from '../release/history.ts';
import type { Settled } from '../remember/recall.ts';

/** What every step of a run needs. */
export interface Run extends Settled {
  readonly caller: Caller;
  /** It is `absent` too where no release is known to be upgraded. */
  readonly release: ReleaseState;
  /** Under Terraform and in a pipe, it is set only once that release has been looked up. */
  readonly releaseName: string | undefined;
  readonly namespace: ReleaseNamespace;
  readonly findings: Findings;
  readonly messages: Messages;
  /** Which cluster is meant, or why that is not known. It is looked for only when a step asks. */
  readonly target: () => Promise<Target | Failure>;
  /** The same, ready to be asked. This loads the network code. */
  readonly cluster: () => Promise<Cluster | Failure>;
  /** The run's one reader of that cluster's objects. */
  readonly liveObjects: () => Promise<LiveObjects | Failure>;
}
