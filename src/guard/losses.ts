// Which risks the live objects bear out.
import { pickBy } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import { ownsItsClaims } from '../fixes/shared/keep.ts';
import { HOOK } from '../kubernetes/annotations.ts';
import { idOf, isLiveKept, type LiveObject } from '../kubernetes/live-object.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import { isFields } from '../yaml/value.ts';
import { claimsDeletedWith, claimsOf, claimTemplatesOf, type ClaimSet, type Stranding } from './claims.ts';
import type { Departure } from './departures.ts';
import { filledKeys } from './holds-data.ts';
import type { Risks } from './risks.ts';
import type { Sight, Unchecked } from './sight.ts';

/** Helm deletes an object, and data goes with it: all that it holds, unless `keys` or `claims` say what. */
export interface Deletion {
  readonly id: ObjectId;
  /** `keep` does not stop that. */
  readonly asHook: boolean;
  /** Another object, which starts empty, takes its place. */
  readonly isMoved: boolean;
  readonly keys?: readonly string[];
  /** None where they could not be read. */
  readonly claims?: readonly ObjectId[];
}

/** A set starts empty, and these claims stay behind. None where they could not be read. */
export interface LeftBehind extends Stranding {
  readonly claims: readonly ObjectId[];
}

export interface Losses {
  readonly deletions: readonly Deletion[];
  readonly leftBehind: readonly LeftBehind[];
}

export function lossesOf(risks: Risks, sight: Sight): Losses {
  const liveOf = (id: ObjectId): LiveObject | undefined => sight.objects.get(objectKey(id));
  const claimsIn = ({ id }: ClaimSet): readonly LiveObject[] => sight.claims.get(id.namespace) ?? [];
  const exposed = (departures: readonly Departure[]): [Departure, LiveObject][] =>
    departures.flatMap((each) => {
      const live = liveOf(each.id);
      return live && (each.becomesHook || !isLiveKept(live)) ? [[each, live]] : [];
    });

  const ofKeys = exposed(risks.keyed).map(([each, live]) => ({ ...deletionOf(each), keys: extraKeys(each, live) }));
  const ofClaims = exposed(risks.sets).map(([each, live]) => {
    const set = { id: each.id, templates: claimTemplatesOf(each.manifest) };
    return { ...deletionOf(each), claims: claimsDeletedWith(set, live, claimsIn(set)).map(idOf) };
  });
  // What the same hook made last time is the chart's own scratch space.
  const underHooks = risks.hooks.filter((id) => liveOf(id) && !liveOf(id)?.metadata.annotations?.[HOOK]);
  const deletions: Deletion[] = [
    ...exposed(risks.holders).map(([each]) => deletionOf(each)),
    ...underHooks.map((id) => ({ id, asHook: true, isMoved: false })),
    ...ofKeys.filter(({ keys }) => keys.length > 0),
    ...ofClaims.filter(({ claims }) => claims.length > 0),
  ];

  const leftBehind = risks.strandings.flatMap((stranding) => {
    const { old, heir, mounted, byName } = stranding;
    const isMounted = ({ name = '' }: ObjectId): boolean =>
      old.id.namespace === heir.id.namespace && mounted.includes(name);
    const named = (set: ClaimSet, names: readonly string[]): LiveObject[] =>
      claimsIn(set).filter(({ metadata }) => names.includes(metadata.name) && !metadata.deletionTimestamp);
    const claims = (byName ? named(old, [byName.claim]) : claimsOf(old, claimsIn(old))).map(idOf);
    const hasOwn = (template: string): boolean =>
      claimsOf({ ...heir, templates: [template] }, claimsIn(heir)).length > 0;
    const isPrepared =
      claims.some(isMounted) ||
      named(heir, byName?.instead ?? []).length > 0 ||
      (heir.templates.length > 0 && heir.templates.every(hasOwn));
    return claims.length === 0 || isPrepared ? [] : { ...stranding, claims };
  });
  return { deletions, leftBehind };
}

/**
 * What must be assumed where the cluster was not seen. Nearly every chart has a Secret or a ConfigMap, and few get keys
 * at run time, so those count only where there is a cluster and it did not answer.
 */
export function possibleLosses(risks: Risks, { clusterKnown }: Unchecked): Losses {
  const deletions = [
    ...risks.holders.map(deletionOf),
    ...(clusterKnown ? risks.keyed.map(deletionOf) : []),
    ...risks.sets
      .filter(({ manifest }) => ownsItsClaims(manifest))
      .map((each) => ({ ...deletionOf(each), claims: [] })),
  ];
  return { deletions, leftBehind: risks.strandings.map((each) => ({ ...each, claims: [] })) };
}

function deletionOf({ id, inInput, becomesHook }: Departure): Deletion {
  return { id, asHook: becomesHook, isMoved: !becomesHook && inInput?.dropped === false };
}

/** The keys that have a value in the live object, and in neither the old manifest nor the new one. */
function extraKeys({ manifest, inInput }: Departure, live: LiveObject): string[] {
  const known = new Set([manifest, inInput ?? manifest].flatMap(filledKeys));
  const keys = [live.data, live.binaryData].filter(isFields).flatMap((map) => Object.keys(pickBy(map)));
  return keys.filter((key) => !known.has(key));
}
