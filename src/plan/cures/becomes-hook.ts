// Helm runs a hook, and then deletes the object of that name as one that has left the release.
import { objectKey } from '../../kubernetes/object-key.ts';
import { eventsOf } from '../../manifest/hooks.ts';
import { refuseDeletion } from '../deletion.ts';
import type { Cure, Verdict } from '../steps.ts';
import { meetsLeftover } from './leftover-hooks.ts';

export const becomesHook: Cure = (facts) =>
  facts.leaving.flatMap(({ id, live }): Verdict[] => {
    const { hooks, revision, verb, consent } = facts;
    const hook = hooks.find((each) => objectKey(each.id) === objectKey(id));
    if (!hook || !live || !revision) return [];
    const why = 'it becomes a hook, so Helm is kept from deleting it afterwards';
    const forget: Verdict = { do: 'amend', id, revision, forget: [id], why };
    if (!consent.runsHooks || eventsOf(hook.object, verb).length === 0 || !meetsLeftover(hook.object)) return [forget];
    const doomed = { live, dependents: hook.dependents, hasSuccessor: false };
    const uid = live.metadata.uid ?? '';
    return [
      forget,
      refuseDeletion(doomed, 'Helm must create it as a hook', facts) ?? {
        do: 'delete',
        id,
        uid,
        why: 'deleted, so that Helm can create it as a hook',
      },
    ];
  });
