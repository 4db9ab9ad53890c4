import { CST } from 'yaml';
import {
  doubleQuote,
  isLiteralSafe,
  isPlainSafe,
  isSurelyText,
  resolvePlain,
  spell,
  type Primitive,
} from './go-scalars.ts';
import { problemOf } from './problems.ts';
import type { Scalar, Source } from './tree.ts';

const STYLES = new Map<string, Scalar['style']>([
  ['"', 'double'],
  ["'", 'single'],
  ['|', 'block'],
  ['>', 'block'],
]);
const TYPED_TAG = /^tag:yaml\.org,2002:(?:int|float|bool|null)$/;
const ESCAPE = /\\(?:\r?\n([ \t\r\n]*\n)?|[^])/g;
/** A block with a stated indentation and no text. `yaml` drops the spaces beyond that indentation, and Go keeps them. */
const ONLY_SPACES = /^.([-+])?(\d)([-+])?[^\n]*(\n[ \r\n]*)$/;
const BINARY_TAG = 'tag:yaml.org,2002:binary';

/** The scalar in a slice of the source. Nothing is decoded until it is asked for. */
export function scalarAt(source: Source, start: number, end: number, indent: number, tag?: string): Scalar {
  const spelling = source.text.slice(start, end);
  const style = STYLES.get(spelling.charAt(0)) ?? 'plain';
  return { type: 'scalar', style, spelling, tag, origin: { source, start, end, indent }, decoded: undefined };
}

/** A new scalar that Go reads as this value. */
export function scalarOf(value: Primitive): Scalar {
  if (typeof value !== 'string') return { type: 'scalar', style: 'plain', spelling: spell(value) };
  return isPlainSafe(value) ? { type: 'scalar', style: 'plain', spelling: value } : quoted(value);
}

/** As `scalarOf`, but text of several lines becomes a literal block where every reader takes that the same way. */
export function readableScalarOf(value: Primitive): Scalar {
  if (typeof value !== 'string' || !isLiteralSafe(value)) return scalarOf(value);
  return { type: 'scalar', style: 'block', spelling: literal(value, '', '\n', '  '), decoded: value };
}

/** `comment` follows the header. */
export function literal(text: string, comment: string, eol: string, indent: string): string {
  const lines = text.replace(/\n$/, '').split('\n');
  return [`${text.endsWith('\n') ? '|' : '|-'}${comment}`, ...lines.map((line) => line && indent + line)].join(eol);
}

export function quoted(text: string): Scalar {
  return { type: 'scalar', style: 'double', spelling: doubleQuote(text), decoded: text };
}

/** The characters of a scalar, whatever its type: `0755` and not 493. */
export function textOf(scalar: Scalar): string {
  return (scalar.decoded ??= decode(scalar));
}

/** The scalar as Go reads it. */
export function primitiveOf(scalar: Scalar): Primitive {
  const text = textOf(scalar);
  if (scalar.tag === BINARY_TAG) return Buffer.from(text, 'base64').toString();
  const typed = scalar.tag === undefined ? scalar.style === 'plain' : TYPED_TAG.test(scalar.tag);
  return typed ? resolvePlain(text) : text;
}

/** Kubernetes makes every key a string, after typing it: `on` is the key "true". */
export function keyOf(scalar: Scalar): string {
  if (scalar.origin?.source.keepsKeys) return textOf(scalar);
  const key = primitiveOf(scalar);
  return typeof key === 'string' ? key : spell(key);
}

/** The key in a slice of the source. */
export function keyAt(source: Source, start: number, end: number, indent: number): string {
  const spelling = source.text.slice(start, end);
  return isSurelyText(spelling) ? spelling : keyOf(scalarAt(source, start, end, indent));
}

function decode(scalar: Scalar): string {
  const { style, spelling, origin } = scalar;
  if (style === 'plain' && !spelling.includes('\n')) return spelling;
  if (style !== 'block' && style !== 'plain' && /^.[^\n\\']*.$/.test(spelling)) return spelling.slice(1, -1);
  const blank = style === 'block' && ONLY_SPACES.exec(spelling);
  if (blank) {
    const [, before, stated, after, lines = ''] = blank;
    const text = lines.replace(new RegExp(`\\r?\\n {0,${(origin?.indent ?? 0) + Number(stated)}}`, 'g'), '\n').slice(1);
    return (before ?? after) === '-' ? text : `${text}\n`;
  }
  const refuse = (_offset: number, code: string): void => origin?.source.fail(origin.start, problemOf(code));
  return CST.resolveAsScalar(tokenOf(scalar), false, refuse).value;
}

/** Go alone knows the escape \'. After an escaped line break, `yaml` reads a blank line as a space, and not as a break. */
function asGoReads(escape: string, blankLines: string | undefined): string {
  if (blankLines) return `${'\\n'.repeat(blankLines.split('\n').length - 1)}\\\n`;
  return escape === "\\'" ? "'" : escape;
}

function tokenOf({ style, spelling, origin }: Scalar): CST.FlowScalar | CST.BlockScalar {
  const position = { offset: 0, indent: origin?.indent ?? 0 };
  switch (style) {
    case 'plain':
      return { type: 'scalar', ...position, source: spelling };
    case 'single':
      return { type: 'single-quoted-scalar', ...position, source: spelling };
    case 'double':
      return { type: 'double-quoted-scalar', ...position, source: spelling.replace(ESCAPE, asGoReads) };
    case 'block': {
      const lines = `${spelling}\n`;
      const header = /^.[-+\d]*/.exec(lines)?.[0] ?? '';
      const props: CST.Token[] = [{ type: 'block-scalar-header', ...position, source: header }];
      return { type: 'block-scalar', ...position, props, source: lines.slice(lines.indexOf('\n') + 1) };
    }
  }
}
