import type { Target } from '../cluster/kubeconfig.ts';
import type { Cluster } from '../cluster/objects.ts';
import type { Options } from '../config/options.ts';
import type { OptionChanges } from '../config/remembered/changes.ts';
import type { Settings } from '../config/settings.ts';
import type { Failure } from '../findings/failure.ts';
import type { Findings } from '../findings/recorder.ts';
import type { Caller } from '../helm/caller.ts';
import type { ReleaseState } from '../helm/history.ts';
import type { ReleaseNamespace } from '../kubernetes/release-namespace.ts';
import type { KubeObject } from '../manifest/object.ts';
import type { Messages } from '../output/messages.ts';

/** What every step of a run needs. */
export interface Run {
  readonly options: Options;
  readonly settings: Settings;
  /** The options as the release is to remember them, if it is to hold a record. */
  readonly record: string | undefined;
  /** How they differ from those that it remembered. */
  readonly optionChanges: OptionChanges;
  readonly caller: Caller;
  /** It is `absent` too where no Helm is upgrading. */
  readonly release: ReleaseState;
  readonly namespace: ReleaseNamespace;
  readonly findings: Findings;
  readonly messages: Messages;
  /** Which cluster is meant, or why that is not known. It is looked for only when a step asks. */
  readonly target: () => Promise<Target | Failure>;
  /** The same, ready to be asked. This loads the network code. */
  readonly cluster: () => Promise<Cluster | Failure>;
}

/** Manifests on their way to Helm, as text and as objects. */
export interface Manifests {
  readonly output: readonly string[];
  readonly objects: readonly KubeObject[];
}
