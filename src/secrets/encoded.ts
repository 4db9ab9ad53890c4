// The text in a Secret's base64 data.
import { isUtf8 } from 'node:buffer';
import type { Path } from '../findings/path.ts';
import type { Reader } from '../manifest/reader.ts';

/** None for another kind. */
export function secretEntries(object: Reader, map: 'data' | 'stringData'): Path[] {
  const isData = object.groupKind === 'Secret' && object.typeAt([map]) === 'map';
  return isData ? object.keys([map]).map((key) => [map, key]) : [];
}

/** Empty for binary data, and for what is no base64: Node would decode a part of it, and an edit would lose the rest. */
export function decodedAt(secret: Reader, path: Path): string {
  const encoded = (secret.string(path) ?? '').replace(/[\r\n]/g, '');
  const bytes = Buffer.from(encoded, 'base64');
  return isUtf8(bytes) && bytes.toString('base64') === encoded ? bytes.toString() : '';
}
