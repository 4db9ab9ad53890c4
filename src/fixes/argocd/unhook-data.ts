// Helm runs an install hook once. Argo CD runs it at every sync, and first deletes the object that the last one made.
import { min } from 'lodash-es';
import { DATA_KINDS, VOLUME_CLAIM } from '../../kubernetes/kinds.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { Fix } from '../fix.ts';
import type { Resource } from '../resource.ts';
import { ownsItsClaims } from '../shared/keep.ts';
import { needsFinder } from '../shared/pod-needs.ts';
import { markNeverPruned } from '../shared/sync-options.ts';
import {
  HOOK_ANNOTATIONS,
  hookPhasesOf,
  isLastingHook,
  isOrdinary,
  moveHooksIntoSync,
  setWave,
  waveOf,
} from '../shared/sync-order.ts';

export const unhookData: Fix = {
  name: 'unhook-data',
  isAsked: (_, { forArgoCd }) => forArgoCd,
  run(resources, context) {
    const ordinary = new Set(resources.filter(isOrdinary).map(({ id }) => objectKey(id)));
    // A pin takes a password from the live Secret. If a sync deleted that, a render at that moment would lose it.
    const keepsPasswords = (each: Resource): boolean =>
      context.seesLiveObjects === true && each.groupKind === 'Secret' && each.get(['immutable']) !== true;
    const holders = resources.filter(
      (each) =>
        isLastingHook(each) &&
        (DATA_KINDS.has(each.groupKind) ||
          ownsItsClaims(each) ||
          (keepsPasswords(each) && !ordinary.has(objectKey(each.id)))),
    );
    if (holders.length === 0) return;
    for (const phase of ['PreSync', 'PostSync'] as const)
      if (holders.some((each) => hookPhasesOf(each)[0] === phase)) moveHooksIntoSync(resources, phase);
    holders.forEach(makeOrdinary);

    // Argo CD waits for a claim to be bound before the next wave, and many classes bind one only when a pod mounts it.
    const needsOf = needsFinder(resources, context);
    const inSync = resources.filter((each) => isOrdinary(each) || hookPhasesOf(each).includes('Sync'));
    for (const claim of holders.filter(({ groupKind }) => groupKind === VOLUME_CLAIM)) {
      const users = inSync.filter((each) => needsOf(each).includes(claim));
      setWave(claim, min(users.map(waveOf)) ?? 0, 'put it in the wave of the first pod that mounts it');
    }
  },
};

function makeOrdinary(hook: Resource): void {
  setWave(hook, waveOf(hook), 'kept its place among the hooks');
  for (const key of HOOK_ANNOTATIONS)
    hook.delete(['metadata', 'annotations', key], 'made it an ordinary object, since each sync deletes a hook');
  // Helm leaves a hook in place when the chart drops it, and at an uninstall.
  markNeverPruned(hook);
}
