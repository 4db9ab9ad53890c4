// A bcrypt hash differs in each render. It is kept only where its password is known, since the user may have given a new one.
import { compareSync, hashSync } from 'bcryptjs';
import { sortBy, uniq } from 'lodash-es';
import type { Reader } from '../../manifest/reader.ts';
import type { Draw } from './draws.ts';
import { textOf } from './encodings.ts';
import { isInSecret, isSecret } from './places.ts';
import type { Release } from './release.ts';

/** Each try takes a tenth of a second. A miss among the fixed passwords costs no more than a new salt. */
const MAX_FIXED_TRIES = 3;
const SALT_LENGTH = '$2a$10$'.length + 22;

/** The passwords in the render that the user may have given, nearest to an object first. */
export function fixedPasswords(release: Release, near: Reader, drawn: ReadonlySet<string>): string[] {
  const secrets = sortBy(release.next.filter(isSecret), (secret) => secret !== near);
  const keys = secrets.flatMap((secret) => [...release.placesOf(secret).values()].filter(isInSecret));
  const fixed = keys.filter(({ name, text }) => /pass|pwd/i.test(name) && !drawn.has(text) && !text.includes('$2'));
  return uniq(fixed.map(({ text }) => text)).slice(0, MAX_FIXED_TRIES);
}

/** `passwords` maps each password as it was rendered to what it will be. Undefined leaves the hash as it is. */
export function keptHash(
  hash: Draw,
  olds: readonly string[],
  passwords: ReadonlyMap<string, string>,
): string | undefined {
  const match = [...passwords].find(([rendered]) => compareSync(textOf(rendered), hash.first));
  if (!match) return undefined;
  const [rendered, kept] = match;
  const old = olds.find((each) => compareSync(textOf(kept), each));
  return old ?? (kept === rendered ? undefined : hashSync(textOf(kept), hash.first.slice(0, SALT_LENGTH)));
}
