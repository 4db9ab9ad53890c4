// What Helm's templates do to a value on its way into a manifest. All text in this folder is bytes, one to a character,
// since a Secret's data need not be UTF-8.
import { createHash } from 'node:crypto';

export interface Encoding {
  readonly encode: (text: string) => string;
  /** Absent where there is no way back. It gives undefined for text that is not in this encoding. */
  readonly decode?: (text: string) => string | undefined;
}

export function bytesOf(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export function textOf(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}

export function fromBase64(text: string): string {
  return Buffer.from(text, 'base64').toString('latin1');
}

export function isBinary(bytes: string): boolean {
  return /[^\t\n\r\x20-\x7e\x80-\xff]/.test(bytes) || bytesOf(textOf(bytes)) !== bytes;
}

export function digestOf(algorithm: string, bytes: string): string {
  return createHash(algorithm).update(bytes, 'latin1').digest('hex');
}

function hexOf(letter: string, width: number): string {
  return letter.charCodeAt(0).toString(16).padStart(width, '0');
}

/** It decodes only to text, since any word of the right length is the base64 of something. */
export const BASE64 = {
  encode: (text: string): string => Buffer.from(text, 'latin1').toString('base64'),
  decode(text: string): string | undefined {
    const decoded = fromBase64(text);
    return BASE64.encode(decoded) === text && !isBinary(decoded) ? decoded : undefined;
  },
};

/** As in the user part of a URL. */
export const PERCENT = {
  encode: (text: string): string => text.replace(/[^\w.~-]/g, (letter) => `%${hexOf(letter, 2).toUpperCase()}`),
  decode: (text: string): string =>
    text.replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16))),
};

/** What stands between double quotes, in JSON, YAML, TOML and most languages. */
export const QUOTED = {
  encode: (text: string): string => JSON.stringify(text).slice(1, -1),
  decode(text: string): string | undefined {
    try {
      return JSON.parse(`"${text}"`) as string;
    } catch {
      return undefined;
    }
  },
};

/** `b64enc`, `urlquery`, `quote`, `toJson`, `upper`, `lower` and the digests. */
export const ENCODINGS: readonly Encoding[] = [
  BASE64,
  {
    encode: (text) => PERCENT.encode(text).replaceAll('%20', '+'),
    decode: (text) => PERCENT.decode(text.replaceAll('+', ' ')),
  },
  PERCENT,
  QUOTED,
  { ...QUOTED, encode: (text) => QUOTED.encode(text).replace(/[<>&]/g, (letter) => `\\u${hexOf(letter, 4)}`) },
  { encode: (text) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase()) },
  { encode: (text) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) },
  ...['sha1', 'sha256', 'sha512'].map((algorithm) => ({ encode: (text: string) => digestOf(algorithm, text) })),
];

/** Whether two texts have as many characters, with the escapes of a URL or of quotes undone. */
export function areAsLong(one: string, other: string): boolean {
  return [String, PERCENT.decode, (text: string): string | undefined => QUOTED.decode(text)].some(
    (decode) => decode(one)?.length === (decode(other)?.length ?? -1),
  );
}
