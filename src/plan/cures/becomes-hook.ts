// Helm runs a hook, and then deletes the object of that name as one that has left the release.
import { objectKey } from '../../kubernetes/object-key.ts';
import { eventsOf, listIn } from '../../manifest/hooks.ts';
import type { Cure, Step } from '../steps.ts';

export const becomesHook: Cure = ({ leaving, hooks, revision, verb, consent }) =>
  leaving.flatMap(({ id, live }): Step[] => {
    const hook = hooks.find((each) => objectKey(each.id) === objectKey(id))?.object;
    if (!hook || !live || !revision) return [];
    const steps: Step[] = [
      {
        do: 'amend',
        id,
        revision,
        forget: [id],
        why: 'it becomes a hook, so Helm is kept from deleting it afterwards',
      },
    ];
    const policies = listIn(hook, 'helm.sh/hook-delete-policy');
    const runs = consent.runsHooks && eventsOf(hook, verb).length > 0;
    if (runs && policies.length > 0 && !policies.includes('before-hook-creation'))
      steps.push({
        do: 'delete',
        id,
        uid: live.metadata.uid ?? '',
        why: 'deleted, so that Helm can create it as a hook',
      });
    return steps;
  });
