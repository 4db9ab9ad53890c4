// A dry run is blind to the rest of the upgrade. So only an error of the object itself counts, and what another object or a
// hook may cure is left to Helm.
import { isNamedBy } from '../findings/globs.ts';
import { isDeletedByHook, isEditedByHook } from '../fixes/shared/deleting-hooks.ts';
import { POD_SPECS } from '../kubernetes/pod-specs.ts';
import { eventsOf } from '../manifest/hooks.ts';
import type { KubeObject } from '../manifest/object.ts';
import type { Facts, Observed, Trial } from './facts.ts';

type Upgrade = Pick<Facts, 'verb' | 'consent' | 'objects' | 'hooks' | 'leaving'>;

/** The kinds that decide what admission lets through. */
const ADMISSION_KIND = /Webhook|Policy|Quota|LimitRange|Namespace|Role|StorageClass/;
const OPEN: Trial = { kind: 'open' };

/** The hooks that Helm runs before it writes an object. */
export function earlyHooksOf({ hooks, verb, consent }: Pick<Upgrade, 'hooks' | 'verb' | 'consent'>): KubeObject[] {
  const running = consent.runsHooks ? hooks.map(({ object }) => object) : [];
  return running.filter((hook) => eventsOf(hook, verb).includes(`pre-${verb}`));
}

/** The objects, with an `open` trial wherever the server's answer may be another by the time that Helm asks. */
export function withOwnErrorsOnly(upgrade: Upgrade): Observed[] {
  const { objects, leaving, consent } = upgrade;
  const earlyHooks = earlyHooksOf(upgrade);
  const changing = objects.filter(({ trial }) => trial.kind !== 'same');
  const bringsRoles = changing.some(({ id, trial }) => /Role(?:Binding)?$/.test(id.kind) && trial.kind === 'accepted');
  const changesAdmission = (than: Observed): boolean =>
    [...changing, ...leaving].some((each) => each !== than && ADMISSION_KIND.test(each.id.kind)) ||
    earlyHooks.some(({ groupKind }) => POD_SPECS.has(groupKind) || ADMISSION_KIND.test(groupKind));
  const isAlone = changing.length === 1 && leaving.length === 0 && earlyHooks.length === 0;

  const judge = (observed: Observed): Trial => {
    const { id, live, trial } = observed;
    if (trial.kind === 'forbidden') return bringsRoles ? OPEN : trial;
    if (trial.kind === 'same' || trial.kind === 'accepted' || trial.kind === 'invalid') return trial;
    if (live && isDeletedByHook(id, earlyHooks)) return OPEN;
    if (trial.kind === 'conflict' && isEditedByHook(id, earlyHooks)) return OPEN;
    if (trial.kind !== 'denied') return trial;
    if (!trial.isOnlyAsChange) return isAlone ? trial : OPEN;
    // An admission check that takes the object as a new one, and not as a change, holds one of its fields fixed.
    if (changesAdmission(observed) && !isNamedBy(consent.recreate, id)) return OPEN;
    return { kind: 'blocked', fixed: [{ reason: '', field: '', message: trial.message }], clashes: [] };
  };
  return objects.map((observed) => ({ ...observed, trial: judge(observed) }));
}
