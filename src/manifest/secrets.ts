// What of an object a message, a report or a diff may show.
import type { Path } from '../findings/path.ts';
import type { Value } from '../yaml/value.ts';
import type { Reader } from './reader.ts';

/** A longer `before` or `after` would bury the report in config files. */
const MAX_SHOWN = 256;

/** Whether the scalar at a path may stand in a message. Of a Secret only the namespace may. */
export function mayShow(object: Reader, path: Path): boolean {
  return object.groupKind !== 'Secret' || path.join('/') === 'metadata/namespace';
}

/** The value at a path, if it is a short scalar that may be shown. */
export function shownValue(object: Reader, path: Path): Value | undefined {
  if (!mayShow(object, path)) return undefined;
  const text = object.text(path);
  if (text === undefined || text.length > MAX_SHOWN) return undefined;
  const value = object.get(path);
  return typeof value === 'bigint' ? text : value;
}
