// What the next revision lacks, where Helm alone would do the wrong thing with it.
import { holdsData } from '../../guard/holds-data.ts';
import { isLiveKept } from '../../kubernetes/live-object.ts';
import { keyOf } from '../facts.ts';
import { belongsTo } from '../marks.ts';
import type { Cure, Step } from '../steps.ts';

export const leftBehind: Cure = ({ leaving, hooks, crds, revision, verb, release }) =>
  leaving.flatMap(({ id, object, live }): Step[] => {
    if (!live || !revision || isLiveKept(live) || hooks.some((hook) => keyOf(hook.id) === keyOf(id))) return [];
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
    const isAppliedApart = crds.some((crd) => keyOf({ ...crd.id, namespace: undefined }) === keyOf(id));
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
