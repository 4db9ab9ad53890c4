// What the next revision lacks, where Helm alone would do the wrong thing with it.
import type { ObjectId } from '../../findings/finding.ts';
import { holdsData } from '../../guard/holds-data.ts';
import { otherOwnerOf } from '../../guard/taken-over.ts';
import { isLiveKept } from '../../kubernetes/live-object.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import { belongsTo } from '../../kubernetes/ownership.ts';
import type { Cure, Step } from '../steps.ts';

export const leftBehind: Cure = ({ leaving, hooks, crds, revision, verb, release }) =>
  leaving.flatMap(({ id, object, live }): Step[] => {
    if (!live || !revision || isLiveKept(live) || hooks.some((hook) => objectKey(hook.id) === objectKey(id))) return [];
    const owner = verb === 'install' ? undefined : otherOwnerOf(live, release);
    if (owner) return [leaveToOwner(id, owner, revision)];
    if (verb === 'rollback' && holdsData(object))
      return [
        {
          do: 'amend',
          id,
          revision,
          forget: [id],
          why: 'it stays in the cluster, since it holds data that the older revision lacks',
        },
      ];
    // An install that takes up a failed one does not look at what that one made.
    const isAppliedApart = crds.some((crd) => objectKey({ ...crd.id, namespace: undefined }) === objectKey(id));
    if (verb === 'install' && belongsTo(live, release) && !isAppliedApart)
      return [
        {
          do: 'delete',
          id,
          uid: live.metadata.uid ?? '',
          isAfterHelm: true,
          why: 'deleted, since only the failed install had it',
        },
      ];
    return [];
  });

/** Helm deletes whatever its stored manifest has, whoever owns that by now. */
export function leaveToOwner(id: ObjectId, owner: string, revision: number): Step {
  return { do: 'amend', id, revision, forget: [id], why: `it stays, since it now belongs to the release ${owner}` };
}
