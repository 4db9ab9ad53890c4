// A hook whose delete policy lacks before-hook-creation can outlast its run, and then stands in the way of the next.
import { get } from 'lodash-es';
import { isDeletedByHook } from '../../fixes/shared/deleting-hooks.ts';
import { holdsData } from '../../guard/holds-data.ts';
import { HOOK_DELETE_POLICY, HOOK } from '../../kubernetes/annotations.ts';
import type { LiveObject } from '../../kubernetes/live-object.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import { listIn } from '../../manifest/hooks.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { refuseDeletion } from '../deletion.ts';
import { hasEnded } from '../fixed-fields.ts';
import { earlyHooksOf } from '../left-to-helm.ts';
import type { Cure, Verdict } from '../steps.ts';

/** Whether Helm creates the hook without first deleting an object of its name. */
export function meetsLeftover(hook: KubeObject): boolean {
  const policies = listIn(hook, HOOK_DELETE_POLICY);
  return policies.length > 0 && !policies.includes('before-hook-creation');
}

export const leftoverHooks: Cure = (facts) =>
  facts.hooks.flatMap(({ id, object, live, dependents }): Verdict[] => {
    const others = earlyHooksOf(facts).filter((each) => each !== object);
    const isLeaving = facts.leaving.some((each) => objectKey(each.id) === objectKey(id));
    if (!live || isLeaving || isDeletedByHook(id, others)) return [];
    const runs = object.groupKind === 'Job.batch' || object.groupKind === 'Pod';
    const isOurs = facts.madeAside.has(objectKey(id)) && live.metadata.annotations?.[HOOK] !== undefined;
    const isFinished = runs ? isOver(live) : listIn(object, HOOK_DELETE_POLICY).includes('hook-succeeded');
    // A server-side apply takes the object as it is, but does not run a finished Job again.
    if (facts.method.isServerSide && !(runs && isOurs && isFinished)) return [];
    if (isOurs && isFinished && !holdsData(object)) {
      const need = "an earlier run's hook is still there";
      const why = 'deleted, since an earlier run has left this hook behind';
      const refusal = refuseDeletion({ live, dependents, hasSuccessor: false }, need, facts);
      return [refusal ?? { do: 'delete', id, uid: live.metadata.uid ?? '', why }];
    }
    const state = !isOurs ? "may not be this release's" : runs ? 'is still running' : 'may hold data';
    const problem = `Helm cannot create this hook, since an object of its name exists, which ${state}`;
    return [{ do: 'refuse', id, problem, remedy: 'Delete it once it is not needed, then run the same command again.' }];
  });

function isOver(live: LiveObject): boolean {
  return live.kind === 'Pod' ? ['Succeeded', 'Failed'].includes(get(live, 'status.phase') as string) : hasEnded(live);
}
