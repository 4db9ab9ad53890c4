// What Helm would delete if it took our output. No cluster is needed to tell.
import { groupBy, memoize, minBy, uniqBy } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import { isHook } from '../kubernetes/annotations.ts';
import { groupKindOf } from '../kubernetes/group-kind.ts';
import { DATA_KINDS, VOLUME_CLAIM } from '../kubernetes/kinds.ts';
import { isBuiltIn } from '../kubernetes/scopes.ts';
import type { KubeObject } from '../manifest/object.ts';
import { idAsRendered, kindAndName, placed, placedKey, type Change } from './change.ts';
import { holdsKeys } from './holds-data.ts';

/** An object that a release holds, or may hold. */
export interface Held {
  readonly id: ObjectId;
  readonly manifest: KubeObject;
}

/** One that the output lacks. */
export interface Departure extends Held {
  /** The object of the input that it was made from. With one, it leaves by an option, or as a hook. */
  readonly inInput: KubeObject | undefined;
  readonly becomesHook: boolean;
}

/** The provider versions that put a namespaceless object in `default`. */
const STRAYING_PROVIDERS = ['3.0.0', '3.0.1'];

export function leavesStrays(providerVersion: string | undefined): boolean {
  return STRAYING_PROVIDERS.includes(providerVersion ?? '');
}

/** A custom resource that the chart itself drops is an ordinary removal. */
export function takesData({ id, inInput, becomesHook }: Departure): boolean {
  return DATA_KINDS.has(groupKindOf(id)) || ((inInput !== undefined || becomesHook) && !isBuiltIn(id));
}

/** What the stored revision has and the output lacks. */
export function departuresFromRelease(before: readonly KubeObject[], change: Change): Departure[] {
  const inputByName = new Map(
    change.input.flatMap((each) => [each.original, each.id].map((id) => [kindAndName(id), each] as const)),
  );
  const renamedFrom = originOfRenamed(before, change);
  // Helm 3 takes an object that a post-renderer marks as a hook for an ordinary one, and stores it so.
  const wasHook = new Set(before.filter(isHook).map(({ id }) => placedKey(id, change)));
  const hooks = new Set(change.after.filter(isHook).map(({ id }) => placedKey(id, change)));
  const staying = change.after.filter((each) => !isHook(each) || wasHook.has(placedKey(each.id, change)));
  const held = before.map((manifest) => ({ id: manifest.id, manifest }));
  return missingFrom(staying, held, change).map(({ id, manifest }) => ({
    id,
    manifest,
    inInput: inputByName.get(kindAndName(id)) ?? (isBuiltIn(id) && !holdsKeys(manifest) ? undefined : renamedFrom(id)),
    becomesHook: hooks.has(placedKey(id, change)),
  }));
}

/**
 * A chained program may have stored an object under the input's name with a prefix or a suffix. The input's object must
 * then be new to the release, since a chart that has `db` may well stop rendering `db-replica`.
 */
function originOfRenamed(before: readonly KubeObject[], change: Change): (id: ObjectId) => KubeObject | undefined {
  const held = new Set(before.map(({ id }) => placedKey(id, change)));
  const byKind = (objects: readonly KubeObject[]): Partial<Record<string, KubeObject[]>> =>
    groupBy(objects, 'groupKind');
  const [inputs, outputs] = [byKind(change.input), byKind(change.after)];
  const isNew = memoize(({ groupKind, id }: KubeObject): boolean => {
    const bearers = outputs[groupKind]?.filter((each) => bearsName(each.id, id));
    const written = minBy(bearers, (each) => each.id.name?.length);
    return written !== undefined && !held.has(placedKey(written.id, change));
  });
  return (id) => inputs[groupKindOf(id)]?.find((each) => !each.dropped && bearsName(id, each.id) && isNew(each));
}

function bearsName(longer: ObjectId, { name }: ObjectId): boolean {
  return Boolean(name && longer.name?.includes(name));
}

/** Where the stored release cannot be seen, the input stands in for it. */
export function heldByInput(change: Change, providerVersion?: string): Held[] {
  const manifests = change.input.filter((each) => !isHook(each));
  const strays = leavesStrays(providerVersion)
    ? manifests.filter(
        ({ groupKind, original, id }) => groupKind === VOLUME_CLAIM && !original.namespace && id.namespace,
      )
    : [];
  return [
    ...manifests.map((manifest) => ({ id: idAsRendered(manifest), manifest })),
    ...strays.map((manifest) => ({ id: { ...manifest.original, namespace: 'default' }, manifest })),
  ];
}

export function departuresFromInput(held: readonly Held[], change: Change): Departure[] {
  return missingFrom(change.after, held, change).map((each) => ({
    ...each,
    inInput: each.manifest,
    becomesHook: false,
  }));
}

function missingFrom(output: readonly KubeObject[], held: readonly Held[], change: Change): Held[] {
  const staying = new Set(output.map(({ id }) => placedKey(id, change)));
  const missing = held.filter(({ id }) => id.name !== undefined && !staying.has(placedKey(id, change)));
  return uniqBy(missing, ({ id }) => placedKey(id, change)).map(({ id, manifest }) => ({
    id: placed(id, change),
    manifest,
  }));
}
