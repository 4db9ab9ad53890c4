// Helm runs a pre-upgrade hook when the release is there. Argo CD runs it before the first sync too, where it waits for ever.
import type { Fix } from '../fix.ts';
import type { Resource } from '../resource.ts';
import { needsFinder } from '../shared/pod-needs.ts';
import { hookPhasesOf, isOrdinary, moveHooksIntoSync, setWave, waveOf } from '../shared/sync-order.ts';

export const orderHookNeeds: Fix = {
  name: 'order-hook-needs',
  isAsked: (_, { forArgoCd }) => forArgoCd,
  run(resources, context) {
    const hooks = resources.filter((each) => hookPhasesOf(each).some((phase) => phase !== 'PostSync'));
    if (hooks.length === 0) return;
    const needsOf = needsFinder(resources, context);
    const hookObjects = new Set(hooks.map(({ groupKind, id }) => `${groupKind}/${id.name}`));
    // Some charts render an object twice, once as a hook, so that the other hooks have it in time.
    const isLate = (need: Resource): boolean =>
      isOrdinary(need) && !hookObjects.has(`${need.groupKind}/${need.id.name}`);
    const waiting = hooks
      .map((hook) => ({ hook, needs: needsOf(hook).filter(isLate) }))
      .filter(({ needs }) => needs.length > 0);
    if (waiting.some(({ hook }) => hookPhasesOf(hook).includes('PreSync'))) moveHooksIntoSync(resources, 'PreSync');
    // Within a wave Argo CD goes by kind, and pods come late.
    for (const { hook, needs } of waiting) {
      for (const need of needs.filter((each) => waveOf(each) > waveOf(hook)))
        setWave(need, waveOf(hook), `put it in the wave of the hook ${hook.id.kind}/${hook.id.name}, which needs it`);
    }
  },
};
