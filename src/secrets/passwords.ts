// What looks like a password, where no second render can tell.
import { URL_PASSWORD } from '../kubernetes/secret-shapes.ts';
import { PERCENT } from './encodings.ts';

/** A key or a variable that names a password, or something as secret. */
export const PASSWORD_NAME = /pass|pwd|secret|token|key|cookie|salt|credential/i;

/** `password = x`, `"apiKey": "x"`, `--token=x`. A path or a variable only says where the password is. */
const ASSIGNED =
  /(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|cookie|salt)["']?[ \t]{0,9}[:=][ \t]{0,9}(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"',;&]+))/gi;
const REFERENCE = /^[/$%{<]/;

/** Whether letters and digits are mixed as in no word or name: `x7Kq2mPz`, but not `secretKeyRef` or `postgres16`. */
export function looksDrawn(word: string): boolean {
  const rest = word.replace(/\d+$/, '').replace(/[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])/g, '');
  return /^[A-Za-z\d]{8,}$/.test(word) && rest.length > 2;
}

/** The parts of a URL, a config file or a script that may be passwords. */
export function passwordsIn(text: string): string[] {
  const inUrls = text.match(URL_PASSWORD) ?? [];
  const assigned = [...text.matchAll(ASSIGNED)].map(([, double, single, bare]) => double ?? single ?? bare ?? '');
  const drawn = (text.match(/[A-Za-z\d]{8,}/g) ?? []).filter(looksDrawn);
  return [...inUrls, ...inUrls.map(PERCENT.decode), ...assigned.filter((value) => !REFERENCE.test(value)), ...drawn];
}
