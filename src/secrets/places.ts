// The strings of an object, each with an address that a reordered list or a move to `stringData` does not change.
import type { Path } from '../findings/path.ts';
import { isCrd } from '../kubernetes/crd.ts';
import type { KubeObject } from '../manifest/object.ts';
import { isSecretData } from './data.ts';
import { BASE64, toBytes } from './encodings.ts';

export interface Place {
  readonly object: KubeObject;
  readonly path: Path;
  readonly address: string;
  /** What the value is called: its key, its variable or its flag. */
  readonly name: string;
  /** Its bytes. Those of a Secret's `data` are decoded. */
  readonly text: string;
  readonly isEncoded: boolean;
}

export function isSecretObject({ groupKind }: KubeObject): boolean {
  return groupKind === 'Secret';
}

export function addressOfKey(key: string): string {
  return `data\0${key}`;
}

/** Whether it is a key of a Secret, be that the object or one inside it. */
export function isInSecret({ object, path, address, name }: Place): boolean {
  return isSecretObject(object) ? address === addressOfKey(name) : isSecretData(object, path);
}

/** By address. Of a CRD only the conversion is read, which may hold a certificate. */
export function placesOf(object: KubeObject): ReadonlyMap<string, Place> {
  const places = new Map<string, Place>();
  object.walk([''], (path, text) => {
    if (isCrd(object) && path.length === 2 && path[1] !== 'conversion') return false;
    if (text === undefined) return true;
    const isKey = isSecretObject(object) && path.length === 2 && (path[0] === 'data' || path[0] === 'stringData');
    const isEncoded = isKey && path[0] === 'data';
    const steps = path.map((step, depth) => (typeof step === 'string' ? step : nameOfItem(object, path, depth)));
    const named = isKey ? addressOfKey(String(path[1])) : steps.join('\0');
    // The API server lets stringData win.
    if (isEncoded && places.has(named)) return false;
    const address = isKey || !places.has(named) ? named : path.join('\0');
    const name = steps.at(!isKey && steps.at(-1) === 'value' ? -2 : -1) ?? '';
    places.set(address, { object, path, address, name, text: (isEncoded ? BASE64.decode : toBytes)(text), isEncoded });
    return false;
  });
  return places;
}

/** An item's `name`, or the flag whose value it is, or else its index. */
function nameOfItem(object: KubeObject, path: Path, depth: number): string {
  const [list, index] = [path.slice(0, depth), Number(path[depth])];
  const text = object.string([...list, index]);
  if (text === undefined) return object.string([...list, index, 'name']) ?? String(index);
  const before = index > 0 ? object.string([...list, index - 1]) : undefined;
  return /^--?[\w.-]+=/.exec(text)?.[0] ?? /^--?[\w.-]+$/.exec(before ?? '')?.[0] ?? String(index);
}
