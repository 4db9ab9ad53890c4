// Finds a Secret's values again in other places, such as an annotation that a chart filled from the same value.
import { memoize, once } from 'lodash-es';
import { Failure } from '../findings/failure.ts';
import { EACH, endsWith, type Path, type Pattern } from '../findings/path.ts';
import { isCrd } from '../kubernetes/crd.ts';
import { DATA_KEY, isOpenField } from '../kubernetes/secret-shapes.ts';
import type { Reader } from '../manifest/reader.ts';
import { objectsIn, readStream } from '../manifest/stream.ts';
import type { Document } from '../yaml/document.ts';
import { isSecretData } from './data.ts';
import { BASE64, toBytes } from './encodings.ts';
import { SecretValues } from './values.ts';

/** Where charts repeat the values that they put into a Secret. */
const COPY_PLACES: readonly Pattern[] = [
  [/^(?:annotations|labels)$/, /^/],
  ['env', EACH, 'value'],
];

const MAY_HOLD_SECRET = /secret|stringData/i;

interface Watch {
  /** Those of the whole stream. */
  readonly values: () => SecretValues;
  /** The places that have held a copy. An edit, such as a move, can leave most of one there. */
  copies?: Set<string>;
}

const watches = new WeakMap<Document, Watch>();

/** From now on, a copy in one of these objects of another's secret data is hidden too. Nothing is read until asked. */
export function watchForCopies(objects: readonly Reader[]): void {
  const values = once(() => secretValuesOf(objects));
  for (const { document } of objects) watches.set(document, { values });
}

/** `place` starts at the root of the document that `peer` is in. */
export function isCopy(peer: Reader, place: Path, text: string): boolean {
  const watch = watches.get(peer.document);
  if (!watch || text === '' || !COPY_PLACES.some((tail) => endsWith(place, tail))) return false;
  if (place.at(-2) === 'annotations' && isOpenField(['metadata', ...place.slice(-2)])) return false;
  const key = place.join('\0');
  if (watch.values().occurIn(text)) (watch.copies ??= new Set()).add(key);
  return watch.copies?.has(key) === true;
}

/** As they came in, and as they are now. */
function secretValuesOf(objects: readonly Reader[]): SecretValues {
  const values = new SecretValues(objects.map(({ id }) => `${id.namespace}/${id.name}`).join(' '));
  const reread = new Set<Document>();
  const mayHoldSecret = memoize(({ body }: Document) => MAY_HOLD_SECRET.test(body));
  for (const object of objects.filter((each) => !isCrd(each) && mayHoldSecret(each.document))) {
    const { document } = object;
    try {
      const originals = document.edited && !reread.has(document) ? objectsIn(readStream(document.body, 'stdin')) : [];
      reread.add(document);
      for (const text of [object, ...originals].flatMap(secretTextsOf)) values.add(text);
    } catch (error) {
      // YAML that no fix reads is Helm's to judge.
      if (!(error instanceof Failure)) throw error;
    }
  }
  return values;
}

/** The bytes of each value, as it is written and decoded. */
function secretTextsOf(object: Reader): string[] {
  const maps: Path[] = [];
  object.walk(['data', 'Data'], (path) => {
    const isData = DATA_KEY.test(String(path.at(-1))) && isSecretData(object, path);
    if (isData && object.typeAt(path) === 'map') maps.push(path);
    return true;
  });
  return maps
    .flatMap((map) => object.keys(map).flatMap((key) => object.text([...map, key]) ?? []))
    .flatMap((text) => [toBytes(text), BASE64.decode(text)]);
}
