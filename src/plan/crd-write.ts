// A change to one CRD, as plain data: what `diff` shows of it, and the requests that make it.
import { count } from '../findings/words.ts';
import type { Fields } from '../yaml/value.ts';

export interface CrdPatch {
  readonly type: 'apply' | 'merge';
  readonly manager: string;
  readonly body: Fields;
}

/** The server lets a version go only once `status.storedVersions` no longer says that objects may be stored in it. */
export interface StorageMigration {
  readonly dropped: readonly string[];
  /** The version in which every object is stored anew. */
  readonly storage: string;
  /** How many objects there were at planning. */
  readonly objects: number;
  /** Where the storage version itself goes: the new CRD with the dropped versions still in it, which is written first. */
  readonly interim?: CrdPatch;
}

export interface CrdWrite {
  readonly name: string;
  readonly live?: Fields;
  /** As the server would store it. */
  readonly stored: Fields;
  /** It comes before the patches. */
  readonly migration?: StorageMigration;
  /** In order. None where Helm applies the CRD itself. */
  readonly patches: readonly CrdPatch[];
}

export function describeCrdWrite({ name, live, migration, patches }: CrdWrite): string {
  if (!migration) return `${live ? 'update' : 'create'} the CRD ${name}`;
  const { objects, storage, dropped } = migration;
  const rewrite = objects > 0 ? `store its ${count(objects, 'object')} in ${storage}, and ` : '';
  const update = patches.length > 0 ? `update the CRD ${name}; first` : `prepare the CRD ${name}:`;
  return `${update} ${rewrite}take ${dropped.join(', ')} out of its stored versions`;
}
