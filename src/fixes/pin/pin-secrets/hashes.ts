// A hash or a ciphertext differs between renders as a password does, but it may be made from a value that has changed.
import { BASE64, isBinary, layersOf } from '../../../secrets/encodings.ts';
import { isSame } from './spot.ts';

/** It may be cut. */
const DIGEST = /(?=\d*[a-f])[\da-f]{16,}/gi;
/** With its dashes taken out, only its version tells it from a digest. */
const UUID = /^[\da-f]{12}4[\da-f]{3}[89ab][\da-f]{15}$/i;
/** One whose `$` a chart has escaped. Any other has been set aside. */
const ESCAPED_BCRYPT = /(?:\$\$|\\\$|%24)2[aby](?:\$\$|\\\$|%24)\d\d[\w./%$\\]{53,}/g;
const LONG_BASE64 = /[A-Za-z\d+/]{43,}={0,2}/g;
const AES_BLOCK = 16;

export function looksLikeHash(line: readonly string[]): boolean {
  const isUuid = line.flatMap(digestsIn(DIGEST)).every((digest) => UUID.test(digest));
  const isDigest = differIn(line, digestsIn(ESCAPED_BCRYPT)) || (!isUuid && differIn(line, digestsIn(DIGEST)));
  return isDigest || (differIn(line, ciphertextsIn) && line.some(hasBase64Signs));
}

/** One ciphertext in eight of some lengths is all letters and digits, as `randAlphaNum 64` is. */
export function mayBeCiphertext(line: readonly string[]): boolean {
  return differIn(line, ciphertextsIn);
}

function hasBase64Signs(text: string): boolean {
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
