// What holds data, as far as a manifest tells.
import { ownsItsClaims } from '../fixes/shared/keep.ts';
import { DATA_KINDS } from '../kubernetes/kinds.ts';
import type { Reader } from '../manifest/reader.ts';

const KEY_MAPS = ['data', 'stringData', 'binaryData'];

/** Whether deleting the object takes data with it. */
export function holdsData(object: Reader): boolean {
  return DATA_KINDS.has(object.groupKind) || ownsItsClaims(object);
}

/** Whether it is of a kind into which programs write keys of their own. */
export function holdsKeys({ groupKind }: Pick<Reader, 'groupKind'>): boolean {
  return groupKind === 'Secret' || groupKind === 'ConfigMap';
}

/** The keys to which the manifest of a Secret or ConfigMap gives a value. */
export function filledKeys(object: Reader): string[] {
  return KEY_MAPS.filter((map) => object.typeAt([map]) === 'map').flatMap((map) =>
    object.keys([map]).filter((key) => object.text([map, key])),
  );
}

/** A Secret or ConfigMap with no value at all is there for a program to fill. */
export function awaitsKeys(object: Reader): boolean {
  return holdsKeys(object) && filledKeys(object).length === 0;
}
