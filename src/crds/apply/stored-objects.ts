// Reads the objects of a CRD for the guard, and stores them anew where a version goes.
import { get, has, isEqual } from 'lodash-es';
import { ClusterFailure } from '../../cluster/client.ts';
import type { Cluster } from '../../cluster/objects.ts';
import type { Path } from '../../findings/path.ts';
import {
  crdLosses,
  droppedStoredVersions,
  dropsStorageVersion,
  readableVersion,
  storageObstacle,
  storageOf,
  versionsToList,
  type CrdChange,
  type CrdVerdict,
  type Definition,
  type StoredObjects,
} from '../../guard/crd-change.ts';
import { KEEPS_ALL } from '../../guard/crd-pruning.ts';
import type { TypeMeta } from '../../kubernetes/group-kind.ts';
import { idOf, type LiveObject } from '../../kubernetes/live-object.ts';
import type { CrdPatch, StorageMigration } from '../../plan/crd-write.ts';
import { isFields, type Fields, type Value } from '../../yaml/value.ts';
import { crdId, isEstablished, STRATEGY, type CrdObject } from './crd-object.ts';
import { waitUntilServed } from './readiness.ts';

/** A CRD that is live, and what it is to become. */
export interface CrdReplacement {
  readonly name: string;
  readonly live: CrdObject;
  readonly wanted: Fields;
  /** The fields of the live one that `wanted` lacks, and that go. */
  readonly leftovers: readonly Path[];
}

export interface Judged extends CrdVerdict {
  readonly migration?: StorageMigration;
}

const VERSIONS = ['spec', 'versions'];
/** A CRD from the time of v1beta1 may still store every field, whatever its schema says. */
const PRESERVES = ['spec', 'preserveUnknownFields'];

export function versionsOf(crd: object): Fields[] {
  return [get(crd, VERSIONS) as Value].flat().filter(isFields);
}

function nameOf({ name }: Fields): string {
  return typeof name === 'string' ? name : '';
}

/** `settingOf` gives the value that a field of the spec has. */
function definitionOf(crd: object, settingOf = (path: Path): unknown => get(crd, path)): Definition {
  const versions = versionsOf(crd).map((version) => {
    const schema: unknown = get(version, ['schema', 'openAPIV3Schema']);
    return {
      name: nameOf(version),
      served: version.served === true,
      storage: version.storage === true,
      schema: isFields(schema) && settingOf(PRESERVES) !== true ? schema : KEEPS_ALL,
    };
  });
  return { versions, convertsByWebhook: settingOf(STRATEGY) === 'Webhook' };
}

function changeOf({ live, wanted, leftovers }: CrdReplacement): CrdChange {
  const goes = (path: Path): boolean => leftovers.some((left) => isEqual(left, path.slice(0, left.length)));
  const next = definitionOf(wanted, (path): unknown => get(has(wanted, path) || goes(path) ? wanted : live, path));
  return { live: definitionOf(live), next, storedVersions: live.status?.storedVersions ?? [] };
}

/** Whether the new CRD lacks a version, a field or the conversion of the live one. */
export function narrows(replacement: CrdReplacement): boolean {
  const change = changeOf(replacement);
  const names = change.next.versions.map(({ name }) => name);
  return versionsToList(change) !== undefined || change.live.versions.some(({ name }) => !names.includes(name));
}

/** The server takes no CRD that lacks a stored version, so `wanted` is tried, or first written, with those put back. */
export function withStoredVersions(patch: CrdPatch, replacement: CrdReplacement): CrdPatch {
  const dropped = droppedStoredVersions(changeOf(replacement));
  const { spec } = patch.body;
  if (dropped.length === 0 || !isFields(spec)) return patch;
  const kept = versionsOf(replacement.live).filter((version) => dropped.includes(nameOf(version)));
  const versions = [...versionsOf(patch.body), ...kept.map((version) => ({ ...version, storage: false }))];
  return { ...patch, body: { ...patch.body, spec: { ...spec, versions } } };
}

/** It lists objects only where the change could harm them. `first` is the patch that makes the change to the spec. */
export async function judgeByStoredObjects(
  replacement: CrdReplacement,
  first: CrdPatch,
  guards: boolean,
  cluster: Cluster,
): Promise<Judged> {
  const { name, live } = replacement;
  const change = changeOf(replacement);
  const dropped = droppedStoredVersions(change);
  const versions = guards || dropped.length > 0 ? versionsToList(change) : undefined;
  // A CRD with no storage version is for the server to refuse.
  if (!versions || !storageOf(change.next)) return { name, obstacle: undefined, losses: [] };
  const stored = await listStored(name, live, versions, cluster);
  const verdict = { name, obstacle: storageObstacle(change, stored), losses: guards ? crdLosses(change, stored) : [] };
  if (dropped.length === 0 || 'reason' in stored || verdict.obstacle) return verdict;

  const [objects = []] = stored.byVersion.values();
  const movesStorage = dropsStorageVersion(change);
  const storage = storageOf(movesStorage ? change.next : change.live)?.name ?? '';
  await Promise.all([
    setStoredVersions(name, change.storedVersions, cluster, true),
    ...objects.slice(0, 1).map((object) => rewrite(object, cluster, true)),
  ]);
  const interim = movesStorage ? withStoredVersions(first, replacement) : undefined;
  return { ...verdict, migration: { dropped, storage, objects: objects.length, interim } };
}

function typeOf({ spec }: CrdObject, version: string): TypeMeta {
  return { apiVersion: `${spec.group}/${version}`, kind: spec.names.kind };
}

async function listStored(
  name: string,
  live: CrdObject,
  versions: readonly string[],
  cluster: Cluster,
): Promise<StoredObjects> {
  if (!isEstablished(live)) return { byVersion: new Map() };
  const known = await cluster.served();
  // Discovery lags behind a CRD that was written a moment ago.
  if (live.spec.versions.some((each) => each.served && !known.has(typeOf(live, each.name))))
    await waitUntilServed(cluster, [name]);
  const served = await cluster.served();
  if (versions.length === 0 || !versions.every((version) => served.has(typeOf(live, version))))
    return { reason: 'their version is not served' };
  try {
    const listed = versions.map(async (version) => [version, await cluster.list(typeOf(live, version))] as const);
    return { byVersion: new Map(await Promise.all(listed)) };
  } catch (error) {
    if (!(error instanceof ClusterFailure && error.status)) throw error;
    return { reason: error.message };
  }
}

/** Safe to repeat: the stored versions are cut down only once every object has been written. */
export async function migrateStorage(name: string, live: CrdObject, storage: string, cluster: Cluster): Promise<void> {
  const version = readableVersion(definitionOf(live));
  const objects = version ? await cluster.list(typeOf(live, version.name), { metadataOnly: true }) : [];
  await Promise.all(objects.map((object) => rewrite(object, cluster, false)));
  await setStoredVersions(name, [storage], cluster, false);
}

/** A patch that changes nothing still stores the object in the storage version. */
async function rewrite(object: LiveObject, cluster: Cluster, dryRun: boolean): Promise<void> {
  await cluster.patch(idOf(object), 'merge', {}, { dryRun }).catch((error: unknown) => {
    if (!(error instanceof ClusterFailure && error.status === 404)) throw error;
  });
}

async function setStoredVersions(
  name: string,
  versions: readonly string[],
  cluster: Cluster,
  dryRun: boolean,
): Promise<void> {
  const body = { status: { storedVersions: [...versions] } };
  await cluster.patch(crdId(name), 'merge', body, { subresource: 'status', dryRun });
}
