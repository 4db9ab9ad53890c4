import type { ObjectId } from '../findings/finding.ts';
import { groupKindOf } from '../kubernetes/group-kind.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import type { Scopes } from '../kubernetes/scopes.ts';
import type { KubeObject } from '../manifest/object.ts';

/** The manifests that a release is about to get. */
export interface Change {
  /** What the chart rendered, as it is after the fixes. */
  readonly input: readonly KubeObject[];
  /** What goes to Helm, after any chained program. */
  readonly after: readonly KubeObject[];
  readonly scopes: Scopes;
  /** The release's namespace, where it is known. */
  readonly namespace: string | undefined;
}

/** With the namespace in which the object lives. */
export function placed(id: ObjectId, { scopes, namespace }: Change): ObjectId {
  return { ...id, namespace: scopes.effectiveNamespace(id, namespace) };
}

export function kindAndName(id: ObjectId): string {
  return `${groupKindOf(id)}/${id.name}`;
}

/** The key of an object whose manifest may leave out its namespace. */
export function placedKey(id: ObjectId, change: Change): string {
  return objectKey(placed(id, change));
}

/** Who an object of the input was before any option. A conversion changes its group, but leaves it the same object. */
export function idAsRendered({ original, id }: KubeObject): ObjectId {
  return { ...original, apiVersion: id.apiVersion };
}
