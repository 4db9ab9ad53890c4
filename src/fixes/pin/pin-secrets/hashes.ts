// A hash or a ciphertext differs between renders as a password does, but it may be made from a value that has changed.
import { BASE64, isBinary, layersOf } from '../../../secrets/encodings.ts';
import { isSame } from './spot.ts';

const WHOLE_DIGEST = /[\da-f]{40,}/gi;
/** Many charts cut their passwords from a digest, so this length counts only where the place is new. */
const CUT_DIGEST = /(?<![A-Za-z\d])(?=\d*[a-f])[\da-f]{16,}(?![A-Za-z\d])/g;
const LONG_BASE64 = /[A-Za-z\d+/]{43,}={0,2}/g;
const AES_BLOCK = 16;

export function looksLikeHash(line: readonly string[]): boolean {
  return differIn(line, digestsIn(WHOLE_DIGEST)) || (differIn(line, ciphertextsIn) && line.some(hasBase64Signs));
}

export function looksLikeCutHash(line: readonly string[]): boolean {
  return differIn(line, digestsIn(CUT_DIGEST));
}

/** One ciphertext in eight of some lengths is all letters and digits, as `randAlphaNum 64` is. */
export function mayBeCiphertext(line: readonly string[]): boolean {
  return differIn(line, ciphertextsIn);
}

export function hasBase64Signs(text: string): boolean {
  return ciphertextsIn(text).some((run) => /[+/=]/.test(run));
}

function differIn(line: readonly string[], find: (text: string) => string[]): boolean {
  const found = line.map((sample) => find(sample).join(' '));
  return !found.includes('') && !isSame(found);
}

function digestsIn(digest: RegExp): (text: string) => string[] {
  return (text) => layersOf(text).flatMap((layer) => layer.match(digest) ?? []);
}

/** `encryptAES` gives whole blocks, of which the first is drawn. */
function ciphertextsIn(text: string): string[] {
  return layersOf(text)
    .flatMap((layer) => layer.match(LONG_BASE64) ?? [])
    .filter((run) => {
      const bytes = BASE64.decode(run);
      return run.length % 4 === 0 && bytes.length % AES_BLOCK === 0 && isBinary(bytes);
    });
}
