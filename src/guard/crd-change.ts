// A CRD's change is judged by the stored objects, and not by the look of its schema.
import { uniq } from 'lodash-es';
import { Failure } from '../findings/failure.ts';
import { formatPath, shapeOf, type Path } from '../findings/path.ts';
import { describe, someOf } from '../findings/words.ts';
import { idOf, type LiveObject } from '../kubernetes/live-object.ts';
import type { Fields } from '../yaml/value.ts';
import { narrowings, prunedFields } from './crd-pruning.ts';

export interface CrdVersion {
  readonly name: string;
  readonly served: boolean;
  readonly storage: boolean;
  readonly schema: Fields;
}

/** What decides how a CRD's objects are stored. */
export interface Definition {
  readonly versions: readonly CrdVersion[];
  readonly convertsByWebhook: boolean;
}

export interface CrdChange {
  readonly live: Definition;
  readonly next: Definition;
  readonly storedVersions: readonly string[];
}

/** The objects as each version of `versionsToList` serves them, or why they cannot be listed. */
export type StoredObjects =
  { readonly byVersion: ReadonlyMap<string, readonly LiveObject[]> } | { readonly reason: string };

/** The objects of a live version will pass through a schema that drops some of what they may hold. */
interface Narrowing {
  readonly version: CrdVersion;
  readonly schema: Fields;
  readonly paths: readonly string[];
}

const SHOWN = 5;

export function storageOf({ versions }: Definition): CrdVersion | undefined {
  return versions.find(({ storage }) => storage);
}

function versionOf({ versions }: Definition, name: string | undefined): CrdVersion | undefined {
  return versions.find((version) => version.name === name);
}

export function droppedStoredVersions({ storedVersions, next }: CrdChange): string[] {
  return storedVersions.filter((name) => !versionOf(next, name));
}

export function dropsStorageVersion({ live, next }: CrdChange): boolean {
  return !versionOf(next, storageOf(live)?.name);
}

/** The storage version needs no conversion, so it is the one to read through, if it is served. */
export function readableVersion(definition: Definition): CrdVersion | undefined {
  const served = definition.versions.filter((version) => version.served);
  return served.find(({ storage }) => storage) ?? served[0];
}

/** Undefined where the change can lose nothing, whatever is stored. */
export function versionsToList(change: CrdChange): string[] | undefined {
  const narrowed = narrowingsOf(change).map(({ version }) => version.name);
  if (narrowed.length > 0) return uniq(narrowed);
  if (!losesConversion(change) && droppedStoredVersions(change).length === 0) return undefined;
  return [readableVersion(change.live)?.name ?? []].flat();
}

/**
 * A write through a version is pruned by that version's schema. With no webhook it is then pruned by the storage
 * version's, which matters where that becomes another one, or where objects must leave the version that they are in.
 */
function narrowingsOf({ live, next, storedVersions }: CrdChange): Narrowing[] {
  const storage = next.convertsByWebhook ? undefined : storageOf(next);
  const readable = readableVersion(live);
  return live.versions.flatMap((version) => {
    const isStored = storedVersions.includes(version.name);
    const successor = versionOf(next, version.name);
    const own = isStored || (version.served && successor?.served) ? successor : undefined;
    const moves = !live.convertsByWebhook && isStored && (!successor || storage?.name !== storageOf(live)?.name);
    // What a version that is not served holds shows only through another.
    const through = version.served ? version : live.convertsByWebhook ? undefined : (readable ?? version);
    return uniq([own, moves ? storage : undefined]).flatMap((target) => {
      const paths = target && through ? narrowings(version.schema, target.schema) : [];
      return target && through && paths.length > 0 ? { version: through, schema: target.schema, paths } : [];
    });
  });
}

/** A webhook may go once one version is all that is left, unless that is a step back to an older version. */
function losesConversion({ live, next, storedVersions }: CrdChange): boolean {
  if (!live.convertsByWebhook || next.convertsByWebhook) return false;
  const inUse = next.versions.filter(({ name, served, storage }) => served || storage || storedVersions.includes(name));
  const [only] = inUse;
  return inUse.length > 1 || live.versions.some(({ name, served }) => served && only && isNewer(name, only.name));
}

/** `v1alpha1`, `v1beta1`, `v1`, `v2alpha1`. */
function isNewer(version: string, other: string): boolean {
  const rankOf = (name: string): number => {
    const [, major = 0, stage = '', minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(name) ?? [];
    return (Number(major) * 3 + ['alpha', 'beta', ''].indexOf(stage)) * 1000 + Number(minor);
  };
  return rankOf(version) > rankOf(other);
}

/** Why a stored version cannot go. The server would refuse too, so no consent helps. */
export function storageObstacle(change: CrdChange, stored: StoredObjects): string | undefined {
  const dropped = droppedStoredVersions(change);
  if (dropped.length === 0) return undefined;
  if ('reason' in stored)
    return `its objects may be stored in ${dropped.join(', ')}, and cannot be listed, because ${stored.reason}`;
  const names = namesIn(stored.byVersion);
  if (names.length === 0 || !dropsStorageVersion(change)) return undefined;
  return `${someOf(names, SHOWN)} would lose the storage version ${storageOf(change.live)?.name}`;
}

/** What the stored objects would lose, each as a clause. No value is shown. */
export function crdLosses(change: CrdChange, stored: StoredObjects): string[] {
  const webhook = losesConversion(change) ? ['the conversion webhook'] : [];
  if ('reason' in stored) {
    const fields = narrowingsOf(change).flatMap(({ version, paths }) =>
      paths.map((path) => `${version.name}: ${path}`),
    );
    const lacked = someOf([...webhook, ...uniq(fields)], SHOWN);
    return lacked ? [`its objects could lose ${lacked}, and cannot be listed, because ${stored.reason}`] : [];
  }
  const names = namesIn(stored.byVersion);
  const byObject = new Map<string, Map<string, Path>>();
  for (const { version, schema } of narrowingsOf(change)) {
    for (const object of stored.byVersion.get(version.name) ?? []) {
      for (const path of prunedFields(object, version.schema, schema)) {
        const paths = byObject.get(nameOf(object)) ?? new Map<string, Path>();
        if (!paths.has(shapeOf(path))) byObject.set(nameOf(object), paths.set(shapeOf(path), path));
      }
    }
  }
  const pruned = [...byObject].map(
    ([name, paths]) => `${name} (${someOf([...paths.values()].map(formatPath), SHOWN)})`,
  );
  return [
    ...(names.length > 0 ? webhook.map((lost) => `${someOf(names, SHOWN)} would lose ${lost}`) : []),
    ...(pruned.length > 0 ? [`values would be dropped from ${someOf(pruned, SHOWN)}`] : []),
  ];
}

function namesIn(byVersion: ReadonlyMap<string, readonly LiveObject[]>): string[] {
  return uniq([...byVersion.values()].flat().map(nameOf));
}

function nameOf(object: LiveObject): string {
  return describe(idOf(object));
}

export interface CrdVerdict {
  readonly name: string;
  readonly obstacle: string | undefined;
  readonly losses: readonly string[];
}

/** `wayAround` says how to go on and leave the CRDs as they are. */
export function refuseCrdChanges(verdicts: readonly CrdVerdict[], wayAround: string): void {
  const clauses = verdicts.flatMap(({ name, obstacle, losses }) =>
    [obstacle ?? [], losses].flat().map((clause) => `under the new CRD ${name}, ${clause}`),
  );
  if (clauses.length === 0) return;
  const isBlocked = verdicts.some(({ obstacle }) => obstacle);
  const remedy = [
    'If the chart is older than the live CRD, use a newer one.',
    isBlocked
      ? 'To drop a storage version, first upgrade to a chart that stores in the new version and still has the old.'
      : "Otherwise first move the objects off what goes, as the chart's upgrade notes say.",
    wayAround,
    isBlocked ? '' : 'For a loss that is meant, pass --no-guard.',
  ];
  throw new Failure(`refused: ${clauses.join('; ')}`, remedy.filter(Boolean).join('\n'));
}
