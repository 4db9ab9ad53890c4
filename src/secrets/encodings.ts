// What Helm's templates do to a value on its way into a manifest. All text here is bytes, one to a character, since a
// Secret's data need not be UTF-8.
import { createHash } from 'node:crypto';

export interface Encoding {
  readonly encode: (bytes: string) => string;
  /** Absent where there is no way back. It gives undefined for text that is not in this encoding. */
  readonly decode?: (bytes: string) => string | undefined;
}

export function toBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export function fromBytes(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}

export function isBinary(bytes: string): boolean {
  return /[^\t\n\r\x20-\x7e\x80-\xff]/.test(bytes) || toBytes(fromBytes(bytes)) !== bytes;
}

function hexOf(letter: string, width: number): string {
  return letter.charCodeAt(0).toString(16).padStart(width, '0');
}

export const PLAIN: Required<Encoding> = { encode: String, decode: String };

export const BASE64 = {
  encode: (bytes: string): string => Buffer.from(bytes, 'latin1').toString('base64'),
  decode: (bytes: string): string => Buffer.from(bytes, 'base64').toString('latin1'),
};

/** As in the user part of a URL. */
export const PERCENT = {
  encode: (bytes: string): string => bytes.replace(/[^\w.~-]/g, (letter) => `%${hexOf(letter, 2).toUpperCase()}`),
  decode: (bytes: string): string =>
    bytes.replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16))),
};

/** What stands between double quotes, in JSON, YAML, TOML and most languages. */
export const QUOTED = {
  encode: (bytes: string): string => JSON.stringify(bytes).slice(1, -1),
  decode(bytes: string): string | undefined {
    try {
      return JSON.parse(`"${bytes}"`) as string;
    } catch {
      return undefined;
    }
  },
};

const HTML_ENTITIES: Readonly<Record<string, string>> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': '#34', "'": '#39' };

/** The value itself, `b64enc`, `urlquery`, `quote`, `toJson`, `html`, `js`, and the single quotes of YAML and SQL. */
export const REVERSIBLE_ENCODINGS: readonly Encoding[] = [
  PLAIN,
  BASE64,
  {
    encode: (bytes) => PERCENT.encode(bytes).replaceAll('%20', '+'),
    decode: (bytes) => PERCENT.decode(bytes.replaceAll('+', ' ')),
  },
  PERCENT,
  QUOTED,
  { ...QUOTED, encode: (bytes) => QUOTED.encode(bytes).replace(/[<>&]/g, (letter) => `\\u${hexOf(letter, 4)}`) },
  { encode: (bytes) => bytes.replace(/[&<>"']/g, (letter) => `&${HTML_ENTITIES[letter]};`) },
  {
    encode: (bytes) =>
      bytes.replace(/['"\\]/g, '\\$&').replace(/[<>&=]/g, (letter) => `\\u${hexOf(letter, 4).toUpperCase()}`),
  },
  { encode: (bytes) => bytes.replaceAll("'", "''") },
];

/** `b32enc`, `upper`, `lower` and the digests. */
export const ONE_WAY_ENCODINGS: readonly Encoding[] = [
  { encode: base32Of },
  { encode: (bytes) => bytes.replace(/[a-z]+/g, (letters) => letters.toUpperCase()) },
  { encode: (bytes) => bytes.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) },
  ...['sha1', 'sha256', 'sha512'].map((algorithm) => ({
    encode: (bytes: string): string => createHash(algorithm).update(bytes, 'latin1').digest('hex'),
  })),
];

/** A stretch that may be base64. A shorter one is too often a plain word. */
export const BASE64_RUN = /[A-Za-z\d+/]{8,}={0,2}/g;

/** The text that a stretch of base64 holds. Binary data gives undefined, since any word is the base64 of something. */
export function textInBase64(run: string): string | undefined {
  const decoded = BASE64.decode(run);
  return BASE64.encode(decoded) === run && !isBinary(decoded) ? decoded : undefined;
}

/** The text, and all that stands in it in base64, at any depth. */
export function layersOf(bytes: string): string[] {
  return [bytes, ...(bytes.match(BASE64_RUN) ?? []).flatMap((run) => textInBase64(run) ?? []).flatMap(layersOf)];
}

/** Edits the text, and all that stands in it in base64, at any depth. */
export function editLayers(bytes: string, edit: (layer: string) => string): string {
  return edit(bytes).replace(BASE64_RUN, (run) => {
    const inner = textInBase64(run);
    return inner === undefined ? run : BASE64.encode(editLayers(inner, edit));
  });
}

function base32Of(bytes: string): string {
  const bits = Array.from(bytes, (letter) => letter.charCodeAt(0).toString(2).padStart(8, '0')).join('');
  const letters = bits.replace(/.{1,5}/g, (five) =>
    'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.charAt(parseInt(five.padEnd(5, '0'), 2)),
  );
  return letters.padEnd(Math.ceil(letters.length / 8) * 8, '=');
}
