// A host is the program that will apply our output: Helm, Terraform, Argo CD or `helm fixup` itself.
import type { LiveObjects } from '../cluster/live-objects.ts';
import type { ChartInput } from '../fixes/pin/pin.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import type { Scopes } from '../kubernetes/scopes.ts';
import type { KubeObject } from '../manifest/object.ts';
import type { Revision } from '../release/history.ts';

/** One more render of the same command, in which the chart draws its random values anew. */
export interface Render {
  /** In the form of the run's own input, so that the same fixes apply. */
  readonly text: string;
  /** The hooks, where the host does not send them to us. We cannot edit these. */
  readonly unseenHooks: readonly KubeObject[];
  readonly chart?: ChartInput;
}

/** Both are absent under Terraform and in a pipe, and give undefined where this command cannot be repeated. */
export interface Rendering {
  renderAgain?(): Promise<Render | undefined>;
  /** Only where Helm calls the filter. */
  unseenHooks?(): Promise<readonly KubeObject[] | undefined>;
}

/** What the pins need of a host whose cluster is known. */
export interface Host extends Rendering {
  readonly reader: LiveObjects;
  /**
   * The stored revisions whose objects may be live, the newest first. It is empty for an install, and undefined under
   * Argo CD, which stores none.
   */
  readonly revisions: readonly Revision[] | undefined;
  /** Whether a live object is this release's, or is about to be. No value of any other is used. */
  isOurs(live: LiveObject): boolean;
  /** The run shows manifests, so it must learn every drawn value, even where none has to stay. */
  readonly showsManifests?: boolean;
  /** Edits of the host's own that need the cluster. They come after the pins. */
  afterPins?(objects: readonly KubeObject[], scopes: Scopes): Promise<void>;
  /** By `objectKey`: the workloads whose selector a step will change, and which need no pin. Only `helm fixup` has steps. */
  handsOver?(objects: readonly KubeObject[]): Promise<ReadonlySet<string>>;
}
