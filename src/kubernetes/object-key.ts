// The one key of an object. An unfinished step is stored under a digest of it, so its text must not change.
import type { ObjectId } from '../findings/finding.ts';
import { groupKindOf } from './group-kind.ts';

/** What makes an object the same one from revision to revision. Give it the namespace in which the object lives. */
export function objectKey(id: ObjectId): string {
  return `${groupKindOf(id)}/${id.namespace ?? ''}/${id.name}`;
}
