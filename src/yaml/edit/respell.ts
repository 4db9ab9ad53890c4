// Gives a string new text in the style that it has.
import { isLiteralSafe, isPlainSafe, isPrintable } from '../go-scalars.ts';
import { quotedEnd } from '../read/extents.ts';
import { literal, primitiveOf, quoted, scalarOf, textOf } from '../scalar.ts';
import type { Entry, Scalar } from '../tree.ts';
import { replace } from './marks.ts';

/** A part of a string to replace: `from` stands at `index`. */
export interface Replacement {
  readonly index: number;
  readonly from: string;
  readonly to: string;
}

/** A block's comment, line break and indentation, where its first line sets that. */
const BLOCK_START = /^.[-+]?([ \t][^\r\n]*)?(\r?\n)( +)\S/;

/** What a plain scalar cannot start with, hold or end with. */
const ENDS_PLAIN = /^(?:[\s#&*!|>'"%@`]|[-?:](?:\s|$))|:(?:\s|$)|\s(?:#|$)/;

/** False where the entry's style cannot hold the text. */
export function restate(entry: Entry, text: string): boolean {
  const old = entry.value;
  const draft = old.type === 'scalar' ? inStyleOf(old, text) : undefined;
  return old.type === 'scalar' && draft !== undefined && respell(entry, { ...old, ...draft }, text);
}

/** The spelling of a text in a block scalar's place: a literal block where that can hold it, and else in quotes. */
export function literalOrQuoted(block: Scalar, text: string): string {
  return (inStyleOf(block, text) ?? quoted(text)).spelling;
}

function inStyleOf(old: Scalar, text: string): Pick<Scalar, 'style' | 'spelling'> | undefined {
  const { style } = old;
  if (style === 'single' && isPrintable(text) && !text.includes('\n')) {
    return { style, spelling: `'${text.replaceAll("'", "''")}'` };
  }
  if (style === 'single' || style === 'double') return quoted(text);
  if (style === 'plain') {
    const isReference = !isPlainSafe(text) && /^[A-Za-z][\w./@:-]*\w$/.test(text);
    return isReference && typeof primitiveOf(old) === 'string' && old.spelling ? { style, spelling: text } : undefined;
  }
  const [, comment = '', eol, indent] = BLOCK_START.exec(old.spelling) ?? [];
  return eol && indent && isLiteralSafe(text) ? { style, spelling: literal(text, comment, eol, indent) } : undefined;
}

/** Replaces parts of a string where they stand, so its style, folding and escapes stay. The parts are in order. */
export function replaceParts(entry: Entry, old: Scalar, text: string, replacements: readonly Replacement[]): void {
  const wanted = applyReplacements(text, replacements);
  const spelling = applyReplacements(old.spelling, inSpelling(old, replacements));
  const draft = { ...old, spelling };
  if (staysWhole(draft, replacements) && respell(entry, draft, wanted)) return;
  if (!restate(entry, wanted)) replace(entry, scalarOf(wanted));
}

/** Whether a scanner would still take all of the spelling, and no more, for this one scalar. Decoding it does not tell. */
function staysWhole({ style, spelling }: Scalar, replacements: readonly Replacement[]): boolean {
  const added = replacements.map(({ to }) => to).join('');
  if (!isPrintable(added) || added.includes('\n')) return false;
  if (style === 'block') return true;
  if (style === 'plain') return !/[,[\]{}]/.test(added) && !ENDS_PLAIN.test(spelling);
  return spelling.startsWith(style === 'single' ? "'" : '"') && quotedEnd(spelling, 0) === spelling.length;
}

function applyReplacements(text: string, replacements: readonly Replacement[]): string {
  let result = '';
  let done = 0;
  for (const { index, from, to } of replacements) {
    result += text.slice(done, index) + to;
    done = index + from.length;
  }
  return result + text.slice(done);
}

/** The nth occurrence in the text is taken to be the nth in the spelling; `respell` catches where escapes upset that. */
function inSpelling(scalar: Scalar, replacements: readonly Replacement[]): Replacement[] {
  const text = textOf(scalar);
  const bodyStart = scalar.style === 'block' ? scalar.spelling.indexOf('\n') : 0;
  const cursors = new Map<string, { inText: number; spelt: number }>();
  return replacements.map((replacement) => {
    const { from, index } = replacement;
    const cursor = cursors.get(from) ?? { inText: -1, spelt: bodyStart - 1 };
    cursors.set(from, cursor);
    do {
      cursor.inText = text.indexOf(from, cursor.inText + 1);
      cursor.spelt = scalar.spelling.indexOf(from, cursor.spelt + 1);
    } while (cursor.inText !== -1 && cursor.spelt !== -1 && cursor.inText < index);
    return { ...replacement, index: Math.max(cursor.spelt, 0) };
  });
}

/** Puts a new spelling in the old one's place, if it reads as the wanted string. */
function respell(entry: Entry, draft: Scalar, wanted: string): boolean {
  if (!draft.origin || entry.anchor) return false;
  let readable = true;
  const probe = { ...draft.origin.source, fail: (): never => (readable = false) as never };
  const value = primitiveOf({ ...draft, decoded: undefined, origin: { ...draft.origin, source: probe } });
  if (!readable || value !== wanted) return false;
  entry.value = { ...draft, decoded: draft.tag ? undefined : wanted };
  entry.change ??= 'respelt';
  return true;
}
