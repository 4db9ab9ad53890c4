// Charts repeat a Secret's values in other objects, and the API server may quote those in an error.
import { once, uniqBy } from 'lodash-es';
import { isOurSecretType } from '../kubernetes/annotations.ts';
import { DATA_KEY, SECRET_MAKER_KIND, STRING_DATA_KEY, URL_PASSWORD } from '../kubernetes/secret-shapes.ts';
import { isFields, type Fields, type Value } from '../yaml/value.ts';
import { BASE64, toBytes } from './encodings.ts';
import { HIDDEN, SecretValues } from './values.ts';

/** Gives a text as it may be shown. */
export type Hide = (text: string) => string;

/**
 * Hides each value of the Secrets among these objects, each drawn value, and the password of any URL. Give it every
 * version of an object: the live, the stored and the next. `drawn` is what the pins have reported.
 */
export function hiderOf(objects: readonly (Fields | undefined)[], drawn: readonly string[] = []): Hide {
  const known = once(() => {
    const bodies = objects.filter(isFields).filter(({ kind }) => kind !== 'CustomResourceDefinition');
    const values = new SecretValues(bodies.map(nameOf).join(' '));
    for (const [key, bytes] of uniqBy(bodies.flatMap(secretBytesIn), String)) values.add(bytes, key);
    for (const bytes of drawn) values.add(bytes);
    return values;
  });
  return (text) => known().hiddenIn(text).replace(URL_PASSWORD, HIDDEN);
}

function nameOf({ metadata }: Fields): string {
  const { namespace, name } = isFields(metadata) ? metadata : ({} as Fields);
  return [namespace, name].filter((part) => typeof part === 'string').join('/');
}

/** Also of a Secret that stands inside another object. Our own record of the options repeats open names. */
function secretBytesIn(value: Value): [key: string, bytes: string][] {
  if (Array.isArray(value)) return value.flatMap(secretBytesIn);
  if (!isFields(value) || isOurSecretType(value.type)) return [];
  const isSecret = typeof value.kind === 'string' && SECRET_MAKER_KIND.test(value.kind);
  return Object.entries(value).flatMap(([key, field]) => {
    const isPlain = STRING_DATA_KEY.test(key);
    if (!isFields(field) || !(isPlain || (isSecret && DATA_KEY.test(key)))) return secretBytesIn(field);
    return Object.entries(field).flatMap(([name, each]) => {
      const texts = typeof each === 'object' ? [] : [toBytes(String(each))];
      return [...texts, ...(isPlain ? [] : texts.map(BASE64.decode))].map((text): [string, string] => [name, text]);
    });
  });
}
