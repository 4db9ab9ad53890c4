// Marks that the output must have, though no option of this run asks for them.
import { ownsItsClaims } from '../fixes/shared/keep.ts';
import { isHook, isMarkedKeep, RETAINS_CLAIMS } from '../kubernetes/annotations.ts';
import { DATA_KINDS } from '../kubernetes/kinds.ts';
import { isBuiltIn } from '../kubernetes/scopes.ts';
import type { KubeObject } from '../manifest/object.ts';
import { placedKey, type Change } from './change.ts';
import { departuresFromInput, heldByInput } from './departures.ts';
import { awaitsKeys, holdsData } from './holds-data.ts';

export interface Marks {
  readonly keep?: readonly KubeObject[];
  /** Argo CD's own marks. */
  readonly neverPrune?: readonly KubeObject[];
  /** StatefulSets. */
  readonly retainClaims?: readonly KubeObject[];
}

/** The marks that the stored revision has and the output lacks. A stored `keep` does not say who wrote it, so any counts. */
export function marksThatStay(before: readonly KubeObject[], change: Change): Marks {
  const keysOf = (objects: readonly KubeObject[]): Set<string> =>
    new Set(objects.map(({ id }) => placedKey(id, change)));
  const kept = keysOf(before.filter((each) => DATA_KINDS.has(each.groupKind) && isMarkedKeep(each)));
  const retaining = keysOf(before.filter((each) => each.annotation(RETAINS_CLAIMS) !== undefined));
  const objects = change.after.filter((each) => !isHook(each));
  return {
    keep: objects.filter((each) => kept.has(placedKey(each.id, change)) && !isMarkedKeep(each)),
    retainClaims: objects.filter((each) => retaining.has(placedKey(each.id, change)) && ownsItsClaims(each)),
  };
}

/** These may be live already, and kept from an earlier time in the release. An uninstall goes by the manifest alone. */
export function unmarkedNewcomers(before: readonly KubeObject[], change: Change): KubeObject[] {
  const held = new Set(before.map(({ id }) => placedKey(id, change)));
  return change.after.filter(
    (each) =>
      DATA_KINDS.has(each.groupKind) && !held.has(placedKey(each.id, change)) && !isHook(each) && !isMarkedKeep(each),
  );
}

/**
 * Nothing stops an apply that takes the `postrender` block away, or an option where the release is not known. Whatever holds
 * data, and is where it is only through an option, must therefore be safe beforehand.
 */
export function marksUnderTerraform(change: Change, providerVersion: string | undefined): Marks {
  const mayHoldData = (each: KubeObject): boolean => holdsData(each) || !isBuiltIn(each.id) || awaitsKeys(each);
  return { keep: placedByOptions(change, providerVersion).filter((each) => mayHoldData(each) && !isMarkedKeep(each)) };
}

/** The same for a sync. It shows what it would prune, and must go on pruning the custom resources that a chart drops. */
export function marksUnderArgoCd(change: Change): Marks {
  return { neverPrune: placedByOptions(change).filter(holdsData) };
}

/** The objects of the output that were moved, renamed or added. */
function placedByOptions(change: Change, providerVersion?: string): KubeObject[] {
  const held = heldByInput(change, providerVersion);
  const rendered = new Set(held.map(({ id }) => placedKey(id, change)));
  // A claim that would stray without us has the place that it was rendered for, and yet is moved.
  for (const { manifest } of departuresFromInput(held, change)) rendered.delete(placedKey(manifest.id, change));
  return change.after.filter((each) => !rendered.has(placedKey(each.id, change)) && !isHook(each));
}
