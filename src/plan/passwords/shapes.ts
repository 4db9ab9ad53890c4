// How a password, and what only looks like one, shows in a manifest.
import { words } from 'lodash-es';

export const PEM = /-----BEGIN [A-Z\d ]{1,40}-----[^-]+-----END [A-Z\d ]{1,40}-----/g;
/** What `bcrypt` and `htpasswd` give. It has a new salt in each render, whatever the password. */
export const BCRYPT = /\$2[aby]\$\d\d\$[./A-Za-z\d]{53}/g;
export const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
/** The time of day that `now` gives. */
export const CLOCK = /(?<!\d)\d\d:\d\d:\d\d[\d.]*(?: [+-]\d{4} \S+ m=\+[\d.]+)?/g;

/** A key, a variable or a flag that names a password. */
export const PASSWORD_NAME = /pass|pwd|secret|token|key|cookie|salt|credential|auth/i;
/** The end of the text before a URL's password. */
export const URL_USER = /:\/\/[^\s/:@]{0,256}:$/;

/** The words of a text that look drawn at random. Hashes and certificates are not among them. */
export function randomWordsIn(text: string): string[] {
  const rest = text.replace(PEM, ' ').replace(BCRYPT, ' ');
  const isMixed = (word: string): boolean => /[a-z][A-Z].*[a-z][A-Z]|[A-Z]{2}[a-z]|\d[A-Za-z]/.test(word);
  return (rest.match(/[A-Za-z\d]{8,}/g) ?? []).filter(isMixed);
}

const SPELLINGS: Readonly<Record<string, string>> = { pass: 'password', passwd: 'password', pwd: 'password' };

/** Whether one name is the other with more words, or in another style: `password`, `adminPassword`, `ADMIN_PASS`. */
export function areAlike(one: string, other: string): boolean {
  const [ones = [], others = []] = [one, other].map((name) =>
    words(name).map((word) => SPELLINGS[word.toLowerCase()] ?? word.toLowerCase()),
  );
  return ones.every((word) => others.includes(word)) || others.every((word) => ones.includes(word));
}
