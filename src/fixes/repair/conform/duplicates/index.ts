// Two items of a list with one key, which server-side apply refuses.
import { isDeepStrictEqual } from 'node:util';
import { isNull, omit, omitBy } from 'lodash-es';
import { EACH, type Path } from '../../../../findings/path.ts';
import type { Schema } from '../../../../kubernetes/schemas/schema.ts';
import { NEVER_STORED_TWICE, ONCE_UNVALIDATED } from '../../../../kubernetes/schemas/validation.ts';
import type { Reader } from '../../../../manifest/reader.ts';
import { shownValue } from '../../../../secrets/shown.ts';
import { isFields, type Value } from '../../../../yaml/value.ts';
import type { Resource } from '../../../resource.ts';
import { CORRECT_IT, refuseUsersOwn, warnOfRepair, type Conforming } from '../repairs.ts';
import { envResolver } from './env.ts';
import type { Pair, Resolution } from './pair.ts';
import { resolvePorts } from './ports.ts';

const REMOVED = 'removed one of two entries with one key';
const LEFT_FOR_CLIENT_SIDE = 'left both, since a client-side upgrade that takes out one deletes the other too';
const MOVE_TO_SERVER_SIDE = 'To have it repaired, apply it server-side: Helm 4 with --server-side=true.';
const RISK =
  'If both are in a live object, apply this server-side (Helm 4 with --server-side=true): a client-side upgrade would delete the other too.';

/** `isMerged` says that a strategic merge patch names the list's items by their key, and so deletes all that have it. */
export function repairDuplicates(conforming: Conforming, list: Path, schema: Schema, isMerged: boolean): void {
  const { resource, context } = conforming;
  const pairs = pairsIn(resource, list, schema);
  if (pairs.length === 0) return;
  const isTrap = isMerged && mayBeLiveTwice(resource, schema) && !isStoredWithoutDuplicates(conforming, list, schema);
  const resolve = resolverFor(conforming, list, schema);
  const removed = new Map<number, { fault: string; resolution: Resolution & { remove: number } }>();
  /** Of three with one key, the third meets whichever of the first two stayed. */
  const survivors = new Map<number, number>();
  for (const { first, second } of pairs) {
    const path = [...list, second];
    const fault = `${keyInWords(resource, path, schema)} is in the list twice`;
    if (isTrap && context.applyMethod === 'client-side') {
      resource.warn(path, `${fault}; ${LEFT_FOR_CLIENT_SIDE}`, MOVE_TO_SERVER_SIDE);
      continue;
    }
    const resolution = resolve({ list, first: survivors.get(first) ?? first, second });
    if (resolution.remove === undefined) {
      resource.warn(path, `${fault}; left both, since ${resolution.because}`, CORRECT_IT);
      continue;
    }
    refuseUsersOwn(resource, [...list, resolution.remove], fault);
    resolution.prepare?.();
    removed.set(resolution.remove, { fault, resolution });
    if (resolution.remove !== second) survivors.set(first, second);
  }
  for (const [index, { fault, resolution }] of [...removed].sort(([a], [b]) => b - a)) {
    const risk = isTrap && context.applyMethod === 'unknown' ? RISK : undefined;
    const remedy = [resolution.hint, risk].filter(Boolean).join(' ') || undefined;
    resource.delete([...list, index], REMOVED);
    warnOfRepair(resource, [...list, index], { fault, done: resolution.done, brief: REMOVED, remedy });
  }
}

function mayBeLiveTwice(resource: Resource, list: Schema): boolean {
  return resource.groupKind === ONCE_UNVALIDATED || !NEVER_STORED_TWICE.has(list.items?.name ?? '');
}

/** Then there is nothing to lose, and leaving them would do harm: a client-side upgrade folds two into the first. */
function isStoredWithoutDuplicates({ resource, context }: Conforming, list: Path, schema: Schema): boolean {
  const { groupKind, id } = resource;
  const stored = context.stored?.filter((each) => each.groupKind === groupKind && each.id.name === id.name) ?? [];
  const anyList = list.map((step) => (typeof step === 'number' ? EACH : step));
  const isClean = (object: Reader): boolean =>
    object.find(anyList).every((path) => pairsIn(object, path, schema).length === 0);
  return stored.length > 0 && stored.every(isClean);
}

/** Each item whose key came before, with the first of that key. */
function pairsIn(resource: Reader, list: Path, schema: Schema): Pair[] {
  const firsts = new Map<string, number>();
  return resource.items(list).flatMap((item, second) => {
    const values = keyPaths(item, schema).map((path) => {
      const value = resource.get(path) ?? schema.items?.child(path.at(-1) ?? '')?.default ?? '';
      return typeof value === 'bigint' ? String(value) : value;
    });
    const key = JSON.stringify(values);
    const first = firsts.get(key);
    if (first === undefined) firsts.set(key, second);
    return first === undefined ? [] : { list, first, second };
  });
}

function keyPaths(item: Path, { listMapKeys }: Schema): Path[] {
  return listMapKeys?.map((key) => [...item, key]) ?? [item];
}

/** `name LOG_LEVEL`, `containerPort 53`. */
function keyInWords(resource: Resource, item: Path, schema: Schema): string {
  const words = keyPaths(item, schema).flatMap((path) => {
    const value = shownValue(resource, path);
    return value === undefined ? [] : `${schema.listMapKeys ? `${path.at(-1)} ` : ''}${JSON.stringify(value)}`;
  });
  return words.join(' with ') || 'the entry';
}

function resolverFor(conforming: Conforming, list: Path, schema: Schema): (pair: Pair) => Resolution {
  const { resource } = conforming;
  const keys = schema.listMapKeys ?? [];
  if (list.at(-1) === 'env' && keys.join() === 'name') return envResolver(resource, list);
  const type = schema.items?.name;
  return (pair) => {
    const [first, second] = [pair.first, pair.second].map((index): Value | undefined => {
      const item = resource.get([...list, index]);
      return isFields(item) ? omitBy(omit(item, keys), isNull) : item;
    });
    if (isDeepStrictEqual(first, second)) return { remove: pair.second, done: 'removed the repeat' };
    if (type === 'ContainerPort' || type === 'ServicePort') return resolvePorts(conforming, pair, type);
    if (type === 'HostAlias') return joinHostnames(resource, pair);
    return { because: `items ${pair.first} and ${pair.second} differ, and either may be meant` };
  };
}

function joinHostnames(resource: Resource, { list, first, second }: Pair): Resolution {
  const [kept, other] = [first, second].map((index): Path => [...list, index, 'hostnames']) as [Path, Path];
  const names = [...new Set([...resource.strings(kept), ...resource.strings(other)])];
  return {
    remove: second,
    done: 'gave its host names to the first',
    prepare: () => resource.set(kept, names, 'took in the host names of a repeated entry'),
  };
}
