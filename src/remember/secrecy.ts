// Whether an option may be shown. Its files are shown as text, comments and all, so the test errs towards hiding.
import { isEmbedded } from '../config/embedded.ts';
import { Failure } from '../findings/failure.ts';
import { isSecretText, URL_PASSWORD } from '../kubernetes/secret-shapes.ts';
import { readData } from '../yaml/data.ts';
import { isFields, type Fields, type Value } from '../yaml/value.ts';

const SECRET_KIND = /\bkind[\\"' ]{0,9}:[\\"' ]{0,9}\w{0,64}secret(?:s|list)?\b/i;
/** As a key, or as the start of an operation's path. */
const DATA = /\b(?:string|binary)?data[\\"' ]{0,9}:|\bpath[\\"' ]{0,9}:[\\"' ]{0,9}\/(?:string)?data\b/i;
const STRING_DATA_PATH = /\/stringData\b/i;

export function mayHoldSecret(given: Value): boolean {
  const parts = isEmbedded(given) ? [given.value, ...Object.values(given.files)] : [given];
  const data = parts.flatMap((part) => (typeof part === 'string' ? [part, ...documentsIn(part)] : [part]));
  const text = data.map(flattened).join('\n');
  if (isSecretText(text) || STRING_DATA_PATH.test(text) || text.search(URL_PASSWORD) !== -1) return true;
  return DATA.test(text) && (SECRET_KIND.test(text) || data.flatMap(mapsIn).some(mayAimAtSecret));
}

/** None for text that is not YAML. */
export function documentsIn(text: string): Value[] {
  try {
    return readData(Buffer.from(text), '');
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}

/** With no quotes or escapes, which would hide a word from a search. */
function flattened(value: Value): string {
  if (Array.isArray(value)) return value.map(flattened).join('\n');
  if (!isFields(value)) return String(value);
  return Object.entries(value)
    .map(([key, field]) => `${key}: ${flattened(field)}`)
    .join('\n');
}

function mapsIn(value: Value): Fields[] {
  if (Array.isArray(value)) return value.flatMap(mapsIn);
  return isFields(value) ? [value, ...Object.values(value).flatMap(mapsIn)] : [];
}

/** A target's kind is a regular expression, and one with no kind fits any. kustomize reads keys in any case. */
function mayAimAtSecret(entry: Fields): boolean {
  const fieldOf = (map: Fields, name: string): Value | undefined =>
    Object.entries(map).find(([key]) => key.toLowerCase() === name)?.[1];
  const target = fieldOf(entry, 'target');
  if (!isFields(target)) return false;
  const kind = fieldOf(target, 'kind');
  return typeof kind !== 'string' || !/^\w+$/.test(kind);
}
