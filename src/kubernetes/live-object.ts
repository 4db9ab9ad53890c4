// An object as the API server has it.
import type { ObjectId } from '../findings/finding.ts';
import type { Fields } from '../yaml/value.ts';
import { RESOURCE_POLICY } from './annotations.ts';

/** The names under which Helm and we own fields. */
export const HELM_MANAGER = 'helm';
export const OUR_MANAGER = 'helm-fixup';

export type ManagedFields = Fields & {
  manager?: string;
  operation?: string;
  subresource?: string;
  time?: string;
  fieldsV1?: Fields;
};

export type LiveMetadata = Fields & {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  ownerReferences?: (Fields & { apiVersion: string; kind: string; name: string; uid: string; controller?: boolean })[];
  managedFields?: ManagedFields[];
};

export type LiveObject = Fields & { apiVersion: string; kind: string; metadata: LiveMetadata };

export function idOf({ apiVersion, kind, metadata: { namespace, name } }: LiveObject): ObjectId {
  return { apiVersion, kind, namespace, name };
}

/** Helm's ownership labels prove nothing: it deletes without them too. */
export function isLiveKept(live: LiveObject | undefined): boolean {
  return live?.metadata.annotations?.[RESOURCE_POLICY] === 'keep';
}

/** One thing that the server holds against a write. */
export interface Cause {
  /** `FieldValueInvalid`, `FieldManagerConflict`. */
  readonly reason: string;
  /** `spec.ports[0].name`. */
  readonly field: string;
  readonly message: string;
}
