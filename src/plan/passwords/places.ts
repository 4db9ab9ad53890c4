// The strings of an object, each with an address that a reordered list or a move to `stringData` does not change.
import type { Path } from '../../findings/path.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import type { Reader } from '../../manifest/reader.ts';
import { isSecretData } from '../../secrets/shown.ts';
import { bytesOf, fromBase64 } from './encodings.ts';

export interface Place {
  readonly object: Reader;
  readonly path: Path;
  readonly address: string;
  /** What the value is called: its key, its variable or its flag. */
  readonly name: string;
  /** Its bytes. A Secret's are decoded. */
  readonly text: string;
  readonly isEncoded: boolean;
}

export type Places = ReadonlyMap<string, Place>;

export function isSecret(object: Reader): boolean {
  return object.groupKind === 'Secret';
}

export function isInSecret({ object, path }: Place): boolean {
  return isSecret(object) ? path.length === 2 && path[0] !== 'metadata' : isSecretData(object, path);
}

/** In an annotation, a label or a name, of the object or of its pods. */
export function isInMetadata({ path }: Place): boolean {
  return path.includes('metadata');
}

export function addressOfKey(key: string): string {
  return `data\0${key}`;
}

/** By address. Of a CRD only the conversion is read, which may hold a certificate. */
export function placesOf(object: Reader): Places {
  const places = new Map<string, Place>();
  object.walk([''], (path, text) => {
    if (isCrd(object) && path.length === 2 && path[1] !== 'conversion') return false;
    if (text === undefined) return true;
    const isKey = isSecret(object) && path.length === 2 && (path[0] === 'data' || path[0] === 'stringData');
    const isEncoded = isKey && path[0] === 'data';
    const steps = path.map((step, depth) => (typeof step === 'string' ? step : nameOfItem(object, path, depth)));
    const address = isKey ? addressOfKey(String(path[1])) : steps.join('\0');
    // The API server lets stringData win.
    if (isEncoded && places.has(address)) return false;
    const name = steps.at(steps.at(-1) === 'value' ? -2 : -1) ?? '';
    const unique = isKey || !places.has(address) ? address : path.join('\0');
    places.set(unique, {
      object,
      path,
      address: unique,
      name,
      text: isEncoded ? fromBase64(text) : bytesOf(text),
      isEncoded,
    });
    return false;
  });
  return places;
}

function nameOfItem(object: Reader, path: Path, depth: number): string {
  const [list, index] = [path.slice(0, depth), Number(path[depth])];
  const text = object.string([...list, index]);
  if (text === undefined) return object.string([...list, index, 'name']) ?? String(index);
  const before = index > 0 ? object.string([...list, index - 1]) : undefined;
  return /^--?[\w.-]+=/.exec(text)?.[0] ?? /^--?[\w.-]+$/.exec(before ?? '')?.[0] ?? String(index);
}
