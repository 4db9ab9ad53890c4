// All that the planner knows. It is gathered before anything is written.
import { compact } from 'lodash-es';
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
  /** `isForced` where it was accepted only by taking back fields that Helm or we had written. */
  | { readonly kind: 'accepted'; readonly result: LiveObject; readonly isForced: boolean }
  /** The answer depends on what the release itself may bring or free: a namespace, a CRD, a role, a webhook or a port. */
  | { readonly kind: 'open' }
  | { readonly kind: 'forbidden'; readonly message: string }
  /** An admission check turns it down. `isOnlyAsChange` where the same object would pass as a new one. */
  | { readonly kind: 'denied'; readonly message: string; readonly isOnlyAsChange?: boolean }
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
  /** Read only for an object that a step may delete, or whose hand-over may be unfinished. */
  readonly dependents?: Dependents;
}

/** What hangs on a live object. A list is undefined where this user may not read it. */
export interface Dependents {
  /** The metadata of each object that names it as an owner. */
  readonly owned: readonly LiveObject[];
  /** Whether every kind could be listed for that. */
  readonly isComplete: boolean;
  /** A workload's ReplicaSets or ControllerRevisions. */
  readonly history: readonly LiveObject[];
  /** For a workload, all pods in its namespace. Only a StatefulSet gets more than their metadata. */
  readonly pods: readonly LiveObject[] | undefined;
  /** For a StatefulSet, all claims in its namespace. */
  readonly claims: readonly LiveObject[] | undefined;
  /** A Service's. */
  readonly endpoints: LiveObject | undefined;
}

/** How Helm will write. */
export interface Method {
  readonly isServerSide: boolean;
  readonly forcesConflicts: boolean;
  readonly replaces: boolean;
  /** Whether a client-side patch of a custom resource heeds the live object. Only `install --take-ownership` does that. */
  readonly mergesCustomKinds?: boolean;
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
  readonly method: Method;
  /** The revision that Helm starts from. */
  readonly revision: number | undefined;
  readonly objects: readonly Observed[];
  /** A hook's `live` is read only where Helm would not delete that first. */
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
  /** By `objectKey`: the workloads whose changed selector was not pinned, since their pods can be handed over. */
  readonly handedOver: ReadonlySet<string>;
}

/** Every version of every object, for `hiderOf`. */
export function bodiesIn({ objects, hooks, leaving }: Pick<Facts, 'objects' | 'hooks' | 'leaving'>): Fields[] {
  return compact([
    ...[...objects, ...hooks].flatMap(({ wanted, stored, live }) => [wanted, stored, live]),
    ...leaving.map(({ live }) => live),
  ]);
}
