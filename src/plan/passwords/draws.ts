// Compares one string of two renders, and cuts it into what is fixed and what the chart draws at random.
import { BASE64, ENCODINGS, isBinary, type Encoding } from './encodings.ts';
import { BCRYPT, CLOCK, PEM, UUID } from './shapes.ts';

export interface Draw {
  /** Its text in each of the two renders. */
  readonly first: string;
  readonly second: string;
  readonly kind: 'word' | 'pem' | 'salted' | 'clock';
  /** Where it is no more than an encoding of other draws. */
  source?: { readonly encoding: Encoding; readonly template: Template };
}

export type Template = readonly (string | Draw)[];

/** A shorter text turns up in other text by chance. */
const MIN_COPY = 4;
const BASE64_WORD = /(?<![A-Za-z\d+/%])[A-Za-z\d+/]{10,}={0,2}(?![A-Za-z\d+/%])/g;
/** `+` and `%` count as letters: base64 and the escapes of a URL scatter them through a draw. */
const SEPARATOR = /([^A-Za-z\d+%]+)/;
/** Marks that base64 or a URL's escaping leaves in a draw, so that two draws often have the same. */
const SOFT = /^[/._~-]+$/;

export function holesOf(template: Template): Draw[] {
  return template.filter((part) => typeof part !== 'string');
}

/** The draws behind all encodings. */
export function rootsOf(template: Template): Draw[] {
  return holesOf(template).flatMap((draw) => (draw.source ? rootsOf(draw.source.template) : [draw]));
}

/** The fixed text just before or after a hole. */
export function literalAt(template: Template, index: number): string {
  const part = template[index];
  return typeof part === 'string' ? part : '';
}

/** Every draw of one pair of renders. Give it the shortest strings first, so that a password is known before its copies. */
export class Draws {
  private readonly known = new Map<string, Draw>();

  constructor(given: readonly Draw[] = []) {
    for (const { first, second, kind } of given) this.add(first, second, kind);
  }

  templateOf(first: string, second: string): Template {
    const parts: (string | Draw)[] = [];
    for (const part of this.cut(first, second)) {
      const last = parts.at(-1);
      if (typeof part === 'string' && typeof last === 'string') parts[parts.length - 1] = last + part;
      else if (part !== '') parts.push(part);
    }
    return parts;
  }

  private cut(first: string, second: string): Template {
    if (first === second) return [first];
    const known = this.known.get(`${first}\0${second}`);
    if (known) return [known];
    if (isBinary(first) || isBinary(second)) return [this.add(first, second, 'word')];
    return (
      this.around(first, second, PEM, (a, b) => this.add(a, b, 'pem')) ??
      this.around(first, second, BCRYPT, (a, b) => this.add(a, b, 'salted')) ??
      this.aroundKnown(first, second) ??
      this.around(
        first,
        second,
        BASE64_WORD,
        (a, b) => this.addEncoded(a, b),
        (text) => BASE64.decode(text),
      ) ??
      this.around(first, second, UUID, (a, b) => this.add(a, b, 'word')) ??
      this.around(first, second, CLOCK, (a, b) => this.add(a, b, 'clock')) ??
      this.byLines(first, second) ??
      this.byWords(first, second) ??
      this.byLetters(first, second)
    );
  }

  private around(
    first: string,
    second: string,
    pattern: RegExp,
    add: (first: string, second: string) => Draw,
    counts: (match: string) => unknown = Boolean,
  ): Template | undefined {
    const [ones = [], others = []] = [first, second].map((text) =>
      [...text.matchAll(pattern)].filter(([match]) => counts(match)),
    );
    if (ones.length !== others.length) return undefined;
    const parts: (string | Draw)[] = [];
    let [at, atOther] = [0, 0];
    for (const [index, one] of ones.entries()) {
      const other = others[index];
      if (!other || one[0] === other[0]) continue;
      const draw = add(one[0], other[0]);
      parts.push(...this.cut(first.slice(at, one.index), second.slice(atOther, other.index)), draw);
      [at, atOther] = [one.index + one[0].length, other.index + other[0].length];
    }
    return parts.length === 0 ? undefined : [...parts, ...this.cut(first.slice(at), second.slice(atOther))];
  }

  private aroundKnown(first: string, second: string): Template | undefined {
    let found: Draw | undefined;
    for (const draw of this.known.values()) {
      if (draw.first.length < MIN_COPY || !first.includes(draw.first)) continue;
      if (found && (draw.first + draw.second).length <= (found.first + found.second).length) continue;
      if (first.split(draw.first).length === second.split(draw.second).length) found = draw;
    }
    return found && this.inPieces(first.split(found.first), second.split(found.second), found);
  }

  private byLines(first: string, second: string): Template | undefined {
    const [ones, others] = [first.split('\n'), second.split('\n')];
    return ones.length > 1 && ones.length === others.length ? this.inPieces(ones, others, '\n') : undefined;
  }

  private inPieces(ones: readonly string[], others: readonly string[], between: string | Draw): Template {
    return ones.flatMap((one, index) => [index === 0 ? '' : between, ...this.cut(one, others[index] ?? '')]);
  }

  /** For draws of letters and digits, which leave the punctuation alike in both renders. */
  private byWords(first: string, second: string): Template | undefined {
    const [ones, others] = [first.split(SEPARATOR), second.split(SEPARATOR)];
    if (ones.length !== others.length || ones.some((one, at) => at % 2 === 1 && one !== others[at])) return undefined;
    const differs = (at: number): boolean => ones[at] !== others[at];
    for (let at = ones.length - 2; at > 0; at -= 2) {
      if (!SOFT.test(ones[at] ?? '') || !differs(at - 1) || !differs(at + 1)) continue;
      for (const pieces of [ones, others]) pieces.splice(at - 1, 3, pieces.slice(at - 1, at + 2).join(''));
    }
    const differing = ones.filter((_, at) => differs(at));
    // Punctuation between short pieces is part of one draw, and alike by chance.
    if (differing.length > 1 && differing.some((one) => one.length < MIN_COPY)) return undefined;
    for (let at = 0; at < ones.length; at += 2) {
      const isLast = at + 3 === ones.length && ones[at + 2] === '';
      const [padding] = (isLast ? /^={1,2}/ : /^={1,2}(?=[^=])/).exec(ones[at + 1] ?? '') ?? [];
      if (!padding || !differs(at)) continue;
      for (const pieces of [ones, others])
        pieces.splice(at, 2, `${pieces[at]}${padding}`, pieces[at + 1]?.slice(padding.length) ?? '');
    }
    return ones.map((one, at) => (differs(at) ? this.add(one, others[at] ?? '', 'word') : one));
  }

  /** For draws that hold punctuation: `randAscii`, `randBytes`. */
  private byLetters(first: string, second: string): Template {
    const shorter = Math.min(first.length, second.length);
    let [start, end] = [0, 0];
    while (start < shorter && first[start] === second[start]) start++;
    while (end < shorter - start && first.at(-1 - end) === second.at(-1 - end)) end++;
    // Letters that are alike beside a draw are so by chance.
    while (/[A-Za-z\d+/%\\]/.test(first[start - 1] ?? '')) start--;
    while (end > 0 && /[A-Za-z\d+/%=]/.test(first.at(-end) ?? '')) end--;
    if (start + end <= 2) [start, end] = [0, 0];
    const [one, other] = [first.slice(start, first.length - end), second.slice(start, second.length - end)];
    const gap = one.length === other.length ? gapIn(one, other) : undefined;
    const middle =
      gap === undefined
        ? [this.add(one, other, 'word')]
        : [...this.cut(one.slice(0, gap), other.slice(0, gap)), ...this.cut(one.slice(gap), other.slice(gap))];
    return [first.slice(0, start), ...middle, first.slice(first.length - end)];
  }

  private addEncoded(first: string, second: string): Draw {
    const template = this.templateOf(BASE64.decode(first) ?? '', BASE64.decode(second) ?? '');
    return this.derive(first, second, { encoding: BASE64, template });
  }

  private derive(first: string, second: string, source: NonNullable<Draw['source']>): Draw {
    const draw = this.known.get(`${first}\0${second}`) ?? { first, second, kind: 'word' };
    this.known.set(`${first}\0${second}`, draw);
    if (!rootsOf(source.template).includes(draw)) draw.source ??= source;
    return draw;
  }

  private add(first: string, second: string, kind: Draw['kind']): Draw {
    const known = this.known.get(`${first}\0${second}`);
    if (known) return known;
    const draw: Draw = { first, second, kind: kind === 'word' && isCounter(first, second) ? 'clock' : kind };
    this.known.set(`${first}\0${second}`, draw);
    if (draw.kind !== 'word') return draw;
    for (const encoding of ENCODINGS) {
      this.derive(encoding.encode(first), encoding.encode(second), { encoding, template: [draw] });
    }
    return draw;
  }
}

/** A time in digits, of which only the last have moved on. */
function isCounter(first: string, second: string): boolean {
  return /^\d{8}[\dT]{2,}Z?$/.test(first) && first.slice(0, 6) === second.slice(0, 6);
}

/** The middle of fixed text between two draws. Four letters in a row are not alike by chance. */
function gapIn(one: string, other: string): number | undefined {
  for (let at = 1; at + MIN_COPY < one.length; at++) {
    let end = at;
    while (end < one.length && one[end] === other[end]) end++;
    const isBetween = one.slice(0, at) !== other.slice(0, at) && end < one.length;
    if (isBetween && end - at >= MIN_COPY && SEPARATOR.test(one.slice(at, end))) return end;
    at = end;
  }
  return undefined;
}

/** Whether both hold the same random text, as two cuts of one draw do. */
export function overlap(one: Draw, other: Draw): boolean {
  if (one.kind === 'pem' && other.kind === 'pem')
    return one.first.replace(/\s|\\n/g, '') === other.first.replace(/\s|\\n/g, '');
  if (one.kind !== 'word' || other.kind !== 'word' || one.source || other.source) return false;
  for (let at = 0; at + 8 <= one.first.length; at++) {
    const [first, second] = [one.first.slice(at, at + 8), one.second.slice(at, at + 8)];
    if (first !== second && other.first.includes(first) && other.second.includes(second)) return true;
  }
  return false;
}
