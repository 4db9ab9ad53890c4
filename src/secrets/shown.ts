// What of an object a message, a report or a diff may show. Every output asks here.
import type { Finding } from '../findings/finding.ts';
import { formatPath, type Path } from '../findings/path.ts';
import { isCrd } from '../kubernetes/crd.ts';
import { DATA_KEY, isSecretText, PLAIN_KEY, URL_PASSWORD } from '../kubernetes/secret-shapes.ts';
import { Reader } from '../manifest/reader.ts';
import { isFields, type Value } from '../yaml/value.ts';
import { isCopy } from './copies.ts';
import { isSecretAt, isSecretData } from './data.ts';
import { HIDDEN } from './values.ts';

export { watchForCopies } from './copies.ts';
export { isSecretData } from './data.ts';
export { HIDDEN };

/** A longer `before` or `after` would bury the report in config files. */
const MAX_SHOWN = 256;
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

function isSecret(object: Reader, path: Path, text: string, peer: Reader): boolean {
  return isSecretData(object, path) || isSecretText(text) || isCopy(peer, [...object.base, ...path], text);
}

function mayShowKey(object: Reader, path: Path): boolean {
  return PLAIN_KEY.test(String(path.at(-1))) || !isSecretData(object, path);
}
