// What a plan does to each object, for `diff` to show.
import { isEqual, omit } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import { idOf, isLiveKept, type LiveObject } from '../kubernetes/live-object.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import { eventsOf } from '../manifest/hooks.ts';
import type { Fields } from '../yaml/value.ts';
import { asStored, predicted } from './client-patch.ts';
import type { Facts, Observed } from './facts.ts';
import type { Step } from './steps.ts';

export interface ObjectChange {
  readonly id: ObjectId;
  readonly action: 'create' | 'update' | 'remake' | 'delete';
  readonly before?: Fields;
  readonly after?: Fields;
}

export interface HookRun {
  readonly id: ObjectId;
  /** None for a hook that has changed and does not run now. */
  readonly events: readonly string[];
  readonly before?: Fields;
  readonly after: Fields;
}

const SERVERS_OWN = ['managedFields', 'resourceVersion', 'generation', 'uid', 'creationTimestamp'];

/** Without what changes by itself. */
export function shown(object: Fields): Fields {
  return { ...omit(asStored(object), 'status'), metadata: omit(object.metadata as Fields, SERVERS_OWN) };
}

export function changesOf({ objects, leaving }: Facts, steps: readonly Step[]): ObjectChange[] {
  const remade = new Set(steps.flatMap((step) => (step.do === 'replace' ? objectKey(step.id) : [])));
  const patched = new Set(steps.flatMap((step) => (step.do === 'patch' ? objectKey(step.id) : [])));
  const spared = new Set(steps.flatMap(sparedBy).map(objectKey));
  const ofManifest = objects.flatMap((observed): ObjectChange[] => {
    const { id, live, trial } = observed;
    if (trial.kind === 'same' && !patched.has(objectKey(id))) return [];
    const [before, after] = [live && shown(live), shown(outcomeOf(observed, steps))];
    if (remade.has(objectKey(id))) return [{ id, action: 'remake', before, after }];
    return isEqual(before, after) ? [] : [{ id, action: live ? 'update' : 'create', before, after }];
  });
  const deleted = leaving.flatMap(({ id, live }): ObjectChange[] =>
    live && !isLiveKept(live) && !spared.has(objectKey(id)) ? [{ id, action: 'delete', before: shown(live) }] : [],
  );
  return [...steps.flatMap(changeOfCrd), ...ofManifest, ...deleted];
}

/** What Helm will not delete once the step is done. */
function sparedBy(step: Step): readonly ObjectId[] {
  if (step.do === 'amend') return step.forget ?? [];
  const crd = step.do === 'write-crd' ? (step.write.stored as LiveObject) : undefined;
  return crd && isLiveKept(crd) ? [idOf(crd)] : [];
}

function outcomeOf({ id, stored, wanted, live, trial }: Observed, steps: readonly Step[]): Fields {
  const own = steps.filter((step) => step.id && objectKey(step.id) === objectKey(id));
  const replace = own.find((step) => step.do === 'replace');
  if (trial.kind === 'accepted' && !replace) return trial.result;
  const outcome = predicted(stored && asStored(stored), asStored(wanted), live) as Fields;
  // A whole replacement has the server's defaults, and lacks the leftovers.
  return trial.kind === 'blocked' && trial.whole?.spec ? { ...outcome, spec: trial.whole.spec } : outcome;
}

export function changeOfCrd(step: Step): ObjectChange[] {
  if (step.do !== 'write-crd' || step.write.patches.length === 0) return [];
  const { live, stored } = step.write;
  return [
    {
      id: idOf(stored as LiveObject),
      action: live ? 'update' : 'create',
      before: live && shown(live),
      after: shown(stored),
    },
  ];
}

export function hookRunsOf({ hooks, verb, consent }: Facts): HookRun[] {
  return hooks.flatMap(({ id, object, stored, wanted }) => {
    const events = consent.runsHooks ? eventsOf(object, verb) : [];
    return events.length > 0 || !isEqual(stored, wanted)
      ? [{ id, events, before: stored && shown(stored), after: shown(wanted) }]
      : [];
  });
}
