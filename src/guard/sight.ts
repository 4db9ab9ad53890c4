// What the guard asks of the cluster, and what it is told.
import type { ObjectId } from '../findings/finding.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';

export interface Questions {
  readonly objects: readonly ObjectId[];
  /** The namespaces whose volume claims are wanted. Undefined is the release's. */
  readonly claimsIn: readonly (string | undefined)[];
}

export interface Sight {
  /** Those that exist, by `objectKey`. */
  readonly objects: ReadonlyMap<string, LiveObject>;
  readonly claims: ReadonlyMap<string | undefined, readonly LiveObject[]>;
  /** As `apps/v1/Deployment`. */
  readonly served: ReadonlySet<string>;
}

/** Why the live objects could not be read. */
export interface Unchecked {
  readonly reason: string;
  readonly clusterKnown: boolean;
}
