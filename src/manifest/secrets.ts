// What of an object a message, a report or a diff may show. Every output asks here.
import { once } from 'lodash-es';
import { Failure } from '../findings/failure.ts';
import type { Finding, Subject } from '../findings/finding.ts';
import { EACH, endsWith, formatPath, type Path, type Pattern } from '../findings/path.ts';
import { isCrd } from '../kubernetes/crd.ts';
import { groupOf } from '../kubernetes/group-kind.ts';
import {
  DATA_KEY,
  isOpenField,
  isSecretText,
  PLAIN_KEY,
  SECRET_KIND,
  SECRET_MAKER_KIND,
  STRING_DATA_KEY,
  URL_PASSWORD,
} from '../kubernetes/secret-shapes.ts';
import { isFields, type Value } from '../yaml/value.ts';
import { Reader } from './reader.ts';
import { SecretValues } from './secret-copies.ts';

export const HIDDEN = '(hidden)';

/** A longer `before` or `after` would bury the report in config files. */
const MAX_SHOWN = 256;
/** Where charts repeat the values that they put into a Secret. */
const COPY_PLACES: readonly Pattern[] = [
  [/^(?:annotations|labels)$/, /^/],
  ['env', EACH, 'value'],
];
/** Keys of a Secret that say where and as whom to connect. Their values stand openly all over a chart. */
const ADDRESS_KEY = /(?:user|name|host|port|database|db|namespace|type|region|bucket)$/i;

/** The values of the Secrets that each object shares a stream with. */
const neighbours = new WeakMap<Subject, () => SecretValues>();

/** From now on, a copy in one of these objects of another's secret data is hidden too. Nothing is read until asked. */
export function watchForCopies(objects: readonly Reader[]): void {
  const values = once(() => secretValuesOf(objects));
  for (const { subject } of objects) neighbours.set(subject, values);
}

/** Whether the scalar at a path may stand in a message. */
export function mayShow(object: Reader, path: Path): boolean {
  const text = object.text(path) ?? '';
  return !isSecret(object, path, text, object) && text.search(URL_PASSWORD) === -1;
}

/** The value at a path, if it is a short scalar that may be shown. Of a Secret, a report has only the namespace. */
export function shownValue(object: Reader, path: Path): Value | undefined {
  if (object.groupKind === 'Secret' && path.join('/') !== 'metadata/namespace') return undefined;
  const text = object.text(path);
  if (text === undefined || text.length > MAX_SHOWN || !mayShow(object, path)) return undefined;
  const value = object.get(path);
  return typeof value === 'bigint' ? text : value;
}

/** The finding, with no key in its path that may be a Secret's data. */
export function shownFinding(finding: Finding): Finding {
  const { subject, path, message } = finding;
  if (!(subject instanceof Reader) || !path || path.every((step) => PLAIN_KEY.test(String(step)))) return finding;
  const shown = path.map((step, depth) => (mayShowKey(subject, path.slice(0, depth + 1)) ? step : HIDDEN));
  return { ...finding, path: shown, message: message.replaceAll(formatPath(path), () => formatPath(shown)) };
}

/**
 * The object's data with all that is secret hidden; undefined where it holds nothing of the sort.
 * `peer` is any object of the stream, since `object` may be a second reading.
 */
export function withoutSecrets(object: Reader, peer: Reader): Value | undefined {
  let hides = isSecretAt(object, []);
  const shown = (value: Value, path: Path): Value => {
    const isWhole = typeof value !== 'object' || DATA_KEY.test(String(path.at(-1)));
    if (isWhole && isSecret(object, path, object.text(path) ?? '', peer)) {
      hides = true;
      return HIDDEN;
    }
    if (Array.isArray(value)) return value.map((item, index) => shown(item, [...path, index]));
    if (!isFields(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) =>
        mayShowKey(object, [...path, key]) ? [key, shown(field, [...path, key])] : [HIDDEN, HIDDEN],
      ),
    );
  };
  // A schema names the fields of Secrets and holds none, and reading it would take long.
  const keys = object.keys([]).filter((key) => !isCrd(object) || key !== 'spec');
  const data = shown(Object.fromEntries(keys.map((key) => [key, object.get([key]) ?? null])), []);
  return hides ? { ...(object.get([]) as object), ...(data as object) } : undefined;
}

/** For text that is shown whole, such as the lines of a diff. */
export function withoutPasswords(text: string): string {
  return text.replace(URL_PASSWORD, HIDDEN);
}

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

function isSecret(object: Reader, path: Path, text: string, peer: Reader): boolean {
  if (isSecretData(object, path) || isSecretText(text)) return true;
  const mayBeCopy = text !== '' && COPY_PLACES.some((tail) => endsWith(path, tail)) && !isOpenAnnotation(path);
  return mayBeCopy && neighbours.get(peer.subject)?.().occurIn(text) === true;
}

function isOpenAnnotation(path: Path): boolean {
  return path[1] === 'annotations' && isOpenField(path);
}

function mayShowKey(object: Reader, path: Path): boolean {
  return PLAIN_KEY.test(String(path.at(-1))) || !isSecretData(object, path);
}

/** `{kind: Secret, name: db}` only refers to one, and a cloud's own `Secret` kind only describes one. */
function isSecretAt(object: Reader, map: Path): boolean {
  const isRoot = map.length === 0;
  if (!SECRET_KIND.test(isRoot ? object.id.kind : (object.string([...map, 'kind']) ?? ''))) return false;
  if (isRoot && !groupOf(object.id.apiVersion).includes('.')) return true;
  if (!isRoot && ['metadata', 'items'].some((key) => object.has([...map, key]))) return true;
  return object.keys(map).some((key) => DATA_KEY.test(key));
}

function secretValuesOf(objects: readonly Reader[]): SecretValues {
  const values = new SecretValues();
  for (const object of objects.filter((each) => !isCrd(each))) {
    try {
      for (const text of secretTextsOf(object)) values.add(text);
    } catch (error) {
      // YAML that no fix reads is Helm's to judge.
      if (!(error instanceof Failure)) throw error;
    }
  }
  return values;
}

/** Each value as it is written, encoded and decoded. What the object's own name tells is no secret. */
function secretTextsOf(object: Reader): string[] {
  const maps: Path[] = [];
  if (!object.document.mayMention(undefined, ['ecret', 'ECRET', 'stringData'])) return [];
  object.walk(['data', 'Data'], (path) => {
    const isData = DATA_KEY.test(String(path.at(-1))) && isSecretData(object, path);
    if (isData && object.typeAt(path) === 'map') maps.push(path);
    return true;
  });
  const identity = `${object.id.namespace}/${object.id.name}`;
  return maps
    .flatMap((map) =>
      object.keys(map).flatMap((key) => (ADDRESS_KEY.test(key) ? [] : (object.text([...map, key]) ?? []))),
    )
    .flatMap((text) => {
      const decoded = Buffer.from(text, 'base64').toString();
      return identity.includes(text) || (decoded !== '' && identity.includes(decoded))
        ? []
        : [text, decoded, Buffer.from(text).toString('base64')];
    });
}
