import { someOf, count } from '../findings/words.ts';
import { isFields, type Value } from '../yaml/value.ts';

/** `a map`, `a string`. */
export function typeName(value: Value): string {
  if (value === null) return 'null';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a map';
  return `a ${typeof value === 'bigint' ? 'number' : typeof value}`;
}

/** What stands at a place, with its keys and none of its values. */
export function patchOutlineOf(value: Value): string {
  if (Array.isArray(value)) return `a list of ${count(value.length, 'item')}`;
  if (!isFields(value)) return typeName(value);
  const keys = Object.keys(value);
  return keys.length === 0 ? 'an empty map' : `a map of ${someOf(keys, 12)}`;
}
