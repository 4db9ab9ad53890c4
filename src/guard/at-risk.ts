// What Helm would delete if it took our output. No cluster is needed to tell.
import { groupBy, memoize, minBy } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import { isHook } from '../kubernetes/annotations.ts';
import { groupKindOf } from '../kubernetes/group-kind.ts';
import { DATA_KINDS, VOLUME_CLAIM } from '../kubernetes/kinds.ts';
import type { ReleaseNamespace } from '../kubernetes/release-namespace.ts';
import { isBuiltIn, type Scopes } from '../kubernetes/scopes.ts';
import type { KubeObject } from '../manifest/object.ts';

/** An object that a release holds, or may hold, and that the output lacks. */
export interface Departure {
  readonly id: ObjectId;
  readonly holdsData: boolean;
  /** The object of the input that it was made from. */
  readonly inInput: KubeObject | undefined;
}

export interface Streams {
  /** What came on stdin, as it is after the fixes. */
  readonly input: readonly KubeObject[];
  /** What goes to Helm, after any chained program. */
  readonly output: readonly KubeObject[];
  readonly scopes: Scopes;
  readonly namespace: ReleaseNamespace;
}

/** The provider versions that put a namespaceless object in `default`. */
const STRAYING_PROVIDERS = ['3.0.0', '3.0.1'];

/** What the stored revision has and the output lacks. */
export function departuresFromRelease(stored: readonly KubeObject[], streams: Streams): Departure[] {
  // Helm 4 stores hooks apart, so an object that turns into one leaves the release.
  const wasHook = new Set(stored.filter(isHook).map(({ id }) => keyOf(id, streams)));
  const output = streams.output.filter((resource) => !isHook(resource) || wasHook.has(keyOf(resource.id, streams)));
  const inputByName = new Map(
    streams.input.flatMap((each) => [each.original, each.id].map((id) => [kindAndName(id), each] as const)),
  );
  const candidates = stored.map(({ id }) => departureOf(id, inputByName.get(kindAndName(id))));
  const renamedFrom = originOfRenamed(stored, streams);
  return missingFrom(output, candidates, streams).map((departure) =>
    departure.inInput || isBuiltIn(departure.id) ? departure : departureOf(departure.id, renamedFrom(departure.id)),
  );
}

/**
 * A chained program may have stored an object under the input's name with a prefix or a suffix. The input's object must
 * then be new to the release, since a chart that has `db` may well stop rendering `db-replica`.
 */
function originOfRenamed(stored: readonly KubeObject[], streams: Streams): (id: ObjectId) => KubeObject | undefined {
  const held = new Set(stored.map(({ id }) => keyOf(id, streams)));
  const byKind = (objects: readonly KubeObject[]): Partial<Record<string, KubeObject[]>> =>
    groupBy(objects, 'groupKind');
  const [inputs, outputs] = [byKind(streams.input), byKind(streams.output)];
  const isNew = memoize(({ groupKind, id }: KubeObject): boolean => {
    const bearers = outputs[groupKind]?.filter((each) => bearsName(each.id, id));
    const written = minBy(bearers, (each) => each.id.name?.length);
    return written !== undefined && !held.has(keyOf(written.id, streams));
  });
  return (id) => inputs[groupKindOf(id)]?.find((each) => !each.dropped && bearsName(id, each.id) && isNew(each));
}

function bearsName(longer: ObjectId, { name }: ObjectId): boolean {
  return Boolean(name && longer.name?.includes(name));
}

/** Where the stored release cannot be seen, the input stands in for it. */
export function departuresFromInput(streams: Streams, providerVersion?: string): Departure[] {
  const held = streams.input.filter((resource) => !isHook(resource));
  // A conversion changes an object's group but leaves it the same object.
  const candidates = held.map((each) => departureOf({ ...each.original, apiVersion: each.id.apiVersion }, each));
  const strays = STRAYING_PROVIDERS.includes(providerVersion ?? '')
    ? held.filter(({ groupKind, original, id }) => groupKind === VOLUME_CLAIM && !original.namespace && id.namespace)
    : [];
  const inDefault = strays.map((claim) => departureOf({ ...claim.original, namespace: 'default' }, claim));
  return missingFrom(streams.output, [...candidates, ...inDefault], streams);
}

function departureOf(id: ObjectId, inInput: KubeObject | undefined): Departure {
  return { id, inInput, holdsData: DATA_KINDS.has(groupKindOf(id)) || (inInput !== undefined && !isBuiltIn(id)) };
}

function missingFrom(output: readonly KubeObject[], candidates: readonly Departure[], streams: Streams): Departure[] {
  const seen = new Set(output.map(({ id }) => keyOf(id, streams)));
  return candidates.flatMap((departure) => {
    const key = keyOf(departure.id, streams);
    if (departure.id.name === undefined || seen.has(key)) return [];
    seen.add(key);
    return { ...departure, id: { ...departure.id, namespace: namespaceOf(departure.id, streams) } };
  });
}

export function namespaceOf(id: ObjectId, { scopes, namespace }: Streams): string | undefined {
  return scopes.effectiveNamespace(id, namespace.name);
}

function kindAndName(id: ObjectId): string {
  return `${groupKindOf(id)}/${id.name}`;
}

/** What makes an object the same one from revision to revision. */
export function keyOf(id: ObjectId, streams: Streams): string {
  return `${namespaceOf(id, streams)}/${kindAndName(id)}`;
}
