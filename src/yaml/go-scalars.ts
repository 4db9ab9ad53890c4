// How Go's YAML reader, which Helm and Kubernetes use, types an unquoted scalar. It follows neither YAML 1.1 nor 1.2.

export type Primitive = string | number | bigint | boolean | null;

const WORDS = new Map<string, Primitive>(
  (
    [
      [true, 'y Y yes Yes YES on On ON true True TRUE'],
      [false, 'n N no No NO off Off OFF false False FALSE'],
      [null, ' ~ null Null NULL'],
      [NaN, '.nan .NaN .NAN'],
      [Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'],
      [-Infinity, '-.inf -.Inf -.INF'],
    ] as const
  ).flatMap(([value, words]) => words.split(' ').map((word) => [word, value] as const)),
);

const LONGEST_WORD = 'false'.length;

const INTEGER = /^([-+]?)(0x[\da-f]{1,64}|0o[0-7]{1,64}|0b[01]{1,64}|0[0-7]{0,64}|[1-9]\d{0,19})$/i;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;

/** A quick test that most keys and unquoted values pass. It starts with a letter, so it is no number and has no quotes. */
export function isSurelyText(text: string): boolean {
  const letter = text.charCodeAt(0) | 32;
  return letter >= 97 && letter <= 122 && (text.length > LONGEST_WORD || !WORDS.has(text));
}

export function resolvePlain(text: string): Primitive {
  if (isSurelyText(text)) return text;
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  const digits = text.startsWith('.') ? text.replace(/(?<=\d)_(?=\d)/g, '') : text.replaceAll('_', '');
  return integer(digits) ?? (FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text);
}

function integer(digits: string): number | bigint | undefined {
  const [, sign, magnitude] = INTEGER.exec(digits) ?? [];
  if (magnitude === undefined) return undefined;
  const size = BigInt(magnitude.replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -size : size;
  if (value >= 2n ** 64n || value < -(2n ** 63n)) return undefined;
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** Whether the text may stand unquoted anywhere, in flow style too, and is a string to every YAML reader. */
export function isPlainSafe(text: string): boolean {
  return /^[A-Za-z/][\w./-]*$/.test(text) && !WORDS.has(text);
}

/** Whether Kubernetes reads this text, as an unquoted key, as another key: `on` as "true". */
export function isMisreadKey(text: string): boolean {
  const key = resolvePlain(text);
  return text !== '' && typeof key !== 'string' && spell(key) !== text;
}

/** Whether the text needs no escape, but for its line feeds. */
export function isPrintable(text: string): boolean {
  return !/[^\t\n -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\u{10000}-\u{10ffff}]/u.test(text);
}

/** Whether `|` or `|-` can hold the text. Blank space at either end would need more, and is lost where text is trimmed. */
export function isLiteralSafe(text: string): boolean {
  return text.includes('\n') && isPrintable(text) && !/^\s|\s\n$|[^\S\n]$|\n[ \t]+\n/.test(text);
}

export function spell(value: Exclude<Primitive, string>): string {
  return String(value).replace('Infinity', '.inf').replace('NaN', '.nan');
}

/** A JSON string that Go's YAML reader takes too: it refuses these characters raw, or reads them as line breaks. */
export function doubleQuote(text: string): string {
  return JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
