// Which comment lines belong to an entry in block style: those above it, and those below it that are indented deeper.
import { columnOf, endsLine, lineEnd, lineStart, nextLine, skipSpaces, skipWhite } from '../read/extents.ts';
import type { TextPlace, PlacedInText } from '../tree.ts';
import { pad } from './lines.ts';

export function ownsLine(text: string, place: TextPlace): boolean {
  const line = lineStart(text, place.start);
  return line > 0 && skipSpaces(text, line) === place.start;
}

/**
 * The end of the line before the entry and its comments; the entry's own start where it shares its line.
 * `floor` is the end of the entry before it. The comments that open a document belong to no entry.
 */
export function headStart(text: string, place: TextPlace, floor: number): number {
  if (!ownsLine(text, place)) return place.start;
  const own = lineStart(text, place.start);
  let first = own;
  for (let line = lineStart(text, own - 1); line > floor || floor === 0; line = lineStart(text, line - 1)) {
    const at = skipWhite(text, line);
    if (!endsLine(text, at)) break;
    if (line === 0) return lineEnd(text, own - 1);
    if (text[at] === '#') first = line;
  }
  return lineEnd(text, first - 1);
}

/** The end of the last deeper comment after the entry, or else of its last line. `withBlanks` takes in blank lines too. */
export function tailEnd(text: string, place: TextPlace, withBlanks = false): number {
  const column = columnOf(text, place.start);
  let end = lineEnd(text, place.end);
  for (let line = nextLine(text, end); line < text.length; line = nextLine(text, line)) {
    const at = skipWhite(text, line);
    if (!endsLine(text, at) || (text[at] === '#' && at - line <= column)) break;
    if (withBlanks || text[at] === '#') end = lineEnd(text, at);
  }
  return end;
}

/** The comment lines of a text that holds no value, less this much indentation. */
export function commentLines(text: string, column: number): string[] {
  return [...text.matchAll(/(?<![ \t])([ \t]*)(#[^\r\n]*)/g)].map(
    ([, indent = '', comment = '']) => ' '.repeat(Math.max(0, indent.length - column)) + comment,
  );
}

/** The comment lines in a value that are part of none of its entries, and so outlast them all. */
export function strayComments(text: string, place: TextPlace, entries: readonly PlacedInText[]): string[] {
  let gaps = '';
  let from = place.inline ? place.valueStart + 1 : Math.min(lineEnd(text, place.indicatorEnd), place.end);
  for (const { place: inner, vacated } of entries) {
    gaps += `${text.slice(from, vacated?.start ?? inner.start)}\n`;
    from = vacated?.end ?? (place.inline ? inner.end : lineEnd(text, inner.end));
  }
  const indent = pad(columnOf(text, place.start) + 2);
  return commentLines(gaps + text.slice(from, place.end), Infinity).map((comment) => indent + comment);
}
