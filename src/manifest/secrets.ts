// What of an object a message, a report or a diff may show.
import type { Path } from '../findings/path.ts';
import type { Value } from '../yaml/value.ts';
import type { Reader } from './reader.ts';

/** A longer `before` or `after` would bury the report in config files. */
const MAX_SHOWN = 256;

/** A short scalar, and of a Secret only its namespace: its annotations can hold a copy of its data. */
export function shownValue(object: Reader, path: Path): Value | undefined {
  if (object.groupKind === 'Secret' && path.join('/') !== 'metadata/namespace') return undefined;
  const text = object.text(path);
  if (text === undefined || text.length > MAX_SHOWN) return undefined;
  const value = object.get(path);
  return typeof value === 'bigint' ? text : value;
}
