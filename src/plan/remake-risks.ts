// What the running release could lose when an object is made anew. A step comes before Helm's hooks, and one of those may fail.
import { differenceWith, get, isEqual, pick } from 'lodash-es';
import { someOf } from '../findings/words.ts';
import { holdsKeys } from '../guard/holds-data.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import { POD_SPECS } from '../kubernetes/pod-specs.ts';
import { isFields, type Fields } from '../yaml/value.ts';
import { asStored } from './client-patch.ts';
import type { Facts, Observed } from './facts.ts';
import { earlyHooksOf } from './left-to-helm.ts';

export const KEY_MAPS = ['data', 'binaryData'] as const;

export function dataIn(body: Fields, map: (typeof KEY_MAPS)[number]): Fields {
  return isFields(body[map]) ? body[map] : {};
}

/** Whether Helm may stop after our steps and before it writes any object. */
export function mayStopAtHook(facts: Facts): boolean {
  return earlyHooksOf(facts).some(({ groupKind }) => POD_SPECS.has(groupKind));
}

/** In words that follow "if it is made anew". */
export function riskOfRemaking(observed: Observed, live: LiveObject, facts: Facts): string | undefined {
  const { object, wanted } = observed;
  if (holdsKeys(object)) return lossOfEdits(observed, live);
  if (!mayStopAtHook(facts)) return undefined;
  if (object.groupKind === 'Job.batch')
    return 'it is gone before the hooks have run, so that going back would run it again';
  if (object.groupKind === 'Service' && get(wanted, 'spec.clusterIP') === 'None')
    return 'the running pods lose its address before the hooks have run';
  const [had, next] = [live, wanted].map(({ subjects }) =>
    ((subjects ?? []) as Fields[]).map((subject) => pick(subject, 'kind', 'name')),
  );
  const lost = differenceWith(had, next ?? [], isEqual).map(({ name }) => name as string);
  return lost.length > 0 ? `${someOf(lost)} loses its rights before the hooks have run` : undefined;
}

/** Plain Helm fails here, and so leaves what someone has written into the live object. */
function lossOfEdits({ stored = {}, wanted }: Observed, live: LiveObject): string | undefined {
  const [had, next] = [asStored(stored), asStored(wanted)];
  const edited = KEY_MAPS.flatMap((map) =>
    Object.entries(dataIn(live, map))
      .filter(
        ([key, value]) => key in dataIn(had, map) && ![had, next].some((each) => dataIn(each, map)[key] === value),
      )
      .map(([key]) => key),
  );
  if (edited.length > 0) return `it loses the value of ${someOf(edited)}, which the chart did not write`;
  return live.immutable && !had.immutable && !next.immutable
    ? 'it is no longer immutable, as someone has made it'
    : undefined;
}
