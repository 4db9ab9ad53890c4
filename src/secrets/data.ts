// Where an object holds a Secret's data.
import type { Path } from '../findings/path.ts';
import { isCrd } from '../kubernetes/crd.ts';
import { groupOf } from '../kubernetes/group-kind.ts';
import { DATA_KEY, isOpenField, SECRET_KIND, SECRET_MAKER_KIND, STRING_DATA_KEY } from '../kubernetes/secret-shapes.ts';
import type { Reader } from '../manifest/reader.ts';

/** Whether a path leads into a Secret's data, be that the object or one inside it. */
export function isSecretData(object: Reader, path: Path): boolean {
  if (isCrd(object) && path[0] === 'spec') return false;
  const makesSecrets = SECRET_MAKER_KIND.test(object.id.kind);
  return path.some((step, depth) => {
    if (typeof step === 'number') return false;
    if (STRING_DATA_KEY.test(step)) return true;
    if (makesSecrets && DATA_KEY.test(step) && object.typeAt(path.slice(0, depth + 1)) === 'map') return true;
    return isSecretAt(object, path.slice(0, depth)) && !isOpenField(path.slice(depth));
  });
}

/** `{kind: Secret, name: db}` only refers to one, and a cloud's own `Secret` kind only describes one. */
export function isSecretAt(object: Reader, map: Path): boolean {
  const isRoot = map.length === 0;
  if (!SECRET_KIND.test(isRoot ? object.id.kind : (object.string([...map, 'kind']) ?? ''))) return false;
  if (isRoot && !groupOf(object.id.apiVersion).includes('.')) return true;
  if (!isRoot && ['metadata', 'items'].some((key) => object.has([...map, key]))) return true;
  return object.keys(map).some((key) => DATA_KEY.test(key));
}
