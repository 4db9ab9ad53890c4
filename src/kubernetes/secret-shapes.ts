// How a Secret looks, also where a chart has got it wrong or wrapped it in something else.
import type { Path } from '../findings/path.ts';
import { CA_INJECTION, isHelmAnnotation } from './annotations.ts';

/** In any case: the API server refuses `kind: secret`, but its data is no less secret for that. */
export const SECRET_KIND = /^\s*secret(?:s|list)?\s*$/i;
/** ClusterSecret, SopsSecret and their like hold the data of the Secrets that they make. */
export const SECRET_MAKER_KIND = /secret$/i;
export const DATA_KEY = /^(?:string|binary)?[-_]?data$/i;
/** No other kind has this key, so it tells a Secret that has no `kind` beside it. */
export const STRING_DATA_KEY = /^string[-_]?data$/i;

/** A key that the API server takes, in data or in annotations. Any other may be a line of data that lacks a space. */
export const PLAIN_KEY = /^[\w./-]*$/;

const OPEN_FIELD =
  /^(?:apiVersion|kind|type|immutable|name|namespace|metadata\0(?:name|generateName|namespace|labels\0[\w./-]*|finalizers\0\d+))$/;
const ARGO_CD_ANNOTATION = /^argocd\.argoproj\.io\/(?:sync-options|compare-options|sync-wave|hook)$/;

/** The scalars of a Secret that hold none of its data. Tools copy a whole object into annotations of their own. */
export function isOpenField(path: Path): boolean {
  if (path.length !== 3 || path[0] !== 'metadata' || path[1] !== 'annotations') return OPEN_FIELD.test(path.join('\0'));
  const key = String(path[2]);
  return isHelmAnnotation(key) || CA_INJECTION.test(key) || ARGO_CD_ANNOTATION.test(key);
}

const KIND_IN_TEXT = /\bkind[\\"' ]{0,9}[:=][\\"' ]{0,9}secret\b/i;
const DATA_IN_TEXT = /\bdata[\\"' ]{0,9}[:=]/i;
const STRING_DATA_IN_TEXT = /\bstringData[\\"' ]{0,9}[:=]/i;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/;

/** A Secret's manifest inside a string, as YAML or JSON, or a private key. */
export function isSecretText(text: string): boolean {
  return (
    STRING_DATA_IN_TEXT.test(text) || (KIND_IN_TEXT.test(text) && DATA_IN_TEXT.test(text)) || PRIVATE_KEY.test(text)
  );
}

/** A password in a URL, but not a variable that stands for one. */
export const URL_PASSWORD = /(?<=:\/\/[^\s/:@]{0,256}:)(?![$%{<])[^\s/@"']{1,256}(?=@)/g;
