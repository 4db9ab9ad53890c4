// All that the planner knows. It is gathered before anything is written.
import type { ObjectGlob } from '../findings/globs.ts';
import type { Cause, LiveObject } from '../kubernetes/live-object.ts';
import type { ReleaseId } from '../kubernetes/ownership.ts';
import type { KubeObject } from '../manifest/object.ts';
import type { Placed } from '../manifest/placed.ts';
import type { Fields } from '../yaml/value.ts';

/** What the server's dry runs say of one object. */
export type Trial =
  /** Nothing was asked, since Helm will change nothing. */
  | { readonly kind: 'same' }
  /** `isForced` where that took fields back that only Helm or we had written. */
  | { readonly kind: 'accepted'; readonly result: LiveObject; readonly isForced: boolean }
  /** The answer depends on something that the release itself may bring: a namespace, a CRD, a role or a webhook. */
  | { readonly kind: 'open' }
  | { readonly kind: 'forbidden'; readonly message: string }
  /** An admission check turns it down, also as a new object. */
  | { readonly kind: 'denied'; readonly message: string }
  /** It could not be created either. */
  | { readonly kind: 'invalid'; readonly message: string; readonly causes: readonly Cause[] }
  | { readonly kind: 'conflict'; readonly causes: readonly Cause[] }
  /**
   * It could be created, but the live object cannot become it. `fixed` is what stands against replacing it whole, and
   * `clashes` is what stands only against Helm's patch. `whole` is the replacement, where that was accepted.
   */
  | {
      readonly kind: 'blocked';
      readonly fixed: readonly Cause[];
      readonly clashes: readonly Cause[];
      readonly whole?: LiveObject;
    };

/** An object of the next revision. */
export interface Observed extends Placed {
  /** What Helm will send. */
  readonly wanted: Fields;
  /** What it sent for the revision that it starts from. */
  readonly stored: Fields | undefined;
  readonly trial: Trial;
  /** Of a workload that cannot be patched. */
  readonly dependents?: Dependents;
}

export interface Dependents {
  /** Its ReplicaSets or ControllerRevisions. */
  readonly history: readonly LiveObject[];
  /** All of its namespace. */
  readonly claims: readonly LiveObject[];
}

/** What the user has said, to Helm or to us. */
export interface Consent {
  readonly recreate: readonly ObjectGlob[];
  readonly takesOwnership: boolean;
  readonly createsNamespace: boolean;
  readonly runsHooks: boolean;
}

export interface Facts {
  /** What Helm will do, which names the hooks that run. */
  readonly verb: 'install' | 'upgrade' | 'rollback';
  readonly release: ReleaseId;
  readonly consent: Consent;
  readonly isServerSide: boolean;
  /** The revision that Helm starts from. */
  readonly revision: number | undefined;
  readonly objects: readonly Observed[];
  readonly hooks: readonly Observed[];
  /** What that revision has and the next lacks. */
  readonly leaving: readonly Placed[];
  /** What it made outside its manifest, as hooks or from crds/, by `objectKey`. */
  readonly madeAside: ReadonlySet<string>;
  /** What lies in crds/ and is no CRD. */
  readonly folderObjects: readonly Placed[];
  /** Every CRD of the chart, in the release or not. */
  readonly crds: readonly KubeObject[];
  /** As `apps/v1/Deployment`, with what the CRDs outside the release are about to add. */
  readonly served: ReadonlySet<string>;
  readonly absentNamespaces: ReadonlySet<string>;
}
