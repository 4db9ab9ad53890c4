// Tells what a user's patch wrote from what the chart did, by looking for it in the object as it was before the patches.
import { isMatchWith, isObject } from 'lodash-es';
import type { Path } from '../../../findings/path.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import { resolvePlain } from '../../../yaml/go-scalars.ts';
import { isFields, type Value } from '../../../yaml/value.ts';

export function isUsersOwn(object: KubeObject, path: Path): boolean {
  const { unpatched } = object;
  if (unpatched === undefined || unpatched === null) return unpatched === null;
  const value = object.get(path);
  const isConverted = object.id.apiVersion !== object.original.apiVersion;
  // Converting an API moves fields, so then the last step is all that can be followed.
  const candidates = isConverted
    ? collectionsIn(unpatched).flatMap((holder) => stepDown(holder, object, path))
    : path.reduce<Value[]>(
        (holders, _, depth) => holders.flatMap((holder) => stepDown(holder, object, path.slice(0, depth + 1))),
        [unpatched],
      );
  // Repairs below the path have only removed, quoted and unquoted.
  return !candidates.some((candidate) => isMatchWith({ value: candidate }, { value }, isSameButForQuotes));
}

/** Follows the last step of a path. Patches shift a list's items, so any item of the same name will do. */
function stepDown(holder: Value, object: KubeObject, path: Path): Value[] {
  const step = path.at(-1) ?? '';
  if (typeof step === 'string') return isFields(holder) && Object.hasOwn(holder, step) ? [holder[step] ?? null] : [];
  if (!Array.isArray(holder)) return [];
  const name = object.string([...path, 'name']);
  const namesakes = holder.filter((item) => isFields(item) && item.name === name);
  return namesakes.length > 0 ? namesakes : holder;
}

function collectionsIn(value: Value): Value[] {
  return isObject(value) ? [value, ...Object.values(value).flatMap(collectionsIn)] : [];
}

function isSameButForQuotes(one: unknown, other: unknown): true | undefined {
  const unquoted = (value: unknown): unknown => (typeof value === 'string' ? resolvePlain(value) : value);
  return unquoted(one) === unquoted(other) || undefined;
}
