// One pass over a block-style document that finds where each key and list item starts and ends, and decodes nothing.
import { MAX_DEPTH, MAX_ENTRIES, TOO_DEEP } from '../limits.ts';
import type { Source } from '../tree.ts';
import { flowEnd } from './brackets.ts';
import {
  blockScalarEnd,
  endsLine,
  columnOf,
  isBlank,
  nextLine,
  pastComments,
  plainEnd,
  plainLineEnd,
  quotedEnd,
  skipSpaces,
  skipWhite,
  UNSURE,
} from './extents.ts';
import { pastEntries } from './schema-lines.ts';

/** A key or a dash. The rows of its value, if that is a block collection, follow it up to `next`. */
export interface Row {
  readonly index: number;
  readonly isItem: boolean;
  readonly column: number;
  readonly start: number;
  readonly keyEnd: number;
  readonly indicatorEnd: number;
  /** The scalar or flow collection that is its value. Both are `indicatorEnd` where there is none. */
  leafStart: number;
  leafEnd: number;
  next: number;
  /** How its value starts, where the rows of that were let go. `leafEnd` is then the end of the last. */
  folded: { readonly isItem: boolean; readonly line: number } | undefined;
}

export interface Outline {
  readonly rows: readonly Row[];
  /** Short of the text's end where a line is indented less than the first key: Go reads no further. */
  readonly end: number;
}

/** The outline, or undefined where it is not certain: anchors, aliases, tags, merges, `?` keys, and any fault. */
export function outlineOf(source: Source): Outline | undefined {
  return new Scanner(source, KEPT_DEPTH).scan(0, source.text.length);
}

/**
 * The rows that were let go between two offsets. None is let go again, so no text is scanned thrice.
 * Undefined for a schema that was passed over and turns out to be broken.
 */
export function unfold(source: Source, line: number, end: number): readonly Row[] | undefined {
  const outline = new Scanner(source, Infinity).scan(line, end);
  return outline && outline.end >= end ? outline.rows : undefined;
}

/** Nearly all rows below this depth are of CRD schemas, which no default fix reads. */
const KEPT_DEPTH = 5;
const NO_PLAIN_START = '&*!%@`,]}\t';
const INDICATORS = `-?:|>[{"'${NO_PLAIN_START}`;
/** The key of a JSON schema that has nearly all of its text below it. */
const PROPERTIES = 'properties:\n';
const SIMPLE_KEY = /\w[\w./-]*:(?=\n| \S)/y;
const SIMPLE_VALUE = /(?<= )(?:[\w/][^\s:#]*|"[^"\\\n]*")(?=\n)/y;

class Scanner {
  private readonly text: string;
  private readonly rows: Row[] = [];
  /** The latest row of each collection that has not ended, outermost first. */
  private readonly open: Row[] = [];
  /** The latest row, while it has no value yet. */
  private waiting: Row | undefined;
  /** Where passing over a schema failed. Each schema around that place would fail there too. */
  private scanUpTo = 0;

  constructor(
    private readonly source: Source,
    private readonly keptDepth: number,
  ) {
    this.text = source.text;
  }

  scan(from: number, to: number): Outline | undefined {
    const { text, rows, open } = this;
    let line = from;
    while (line < to) {
      let at = skipSpaces(text, line);
      const column = at - line;
      if (column < (rows[0]?.column ?? 0) && !endsLine(text, at) && text[at] !== '\t') break;
      const isSchema = text.startsWith(PROPERTIES, at);
      at = this.simpleKey(at, column);
      if (at !== UNSURE) at = this.simpleValue(at);
      while (at !== UNSURE && !endsLine(text, at)) at = this.token(at, at - line);
      if (at === UNSURE) return undefined;
      line = isSchema ? this.pastSchema(at + 1) : nextLine(text, at);
    }
    for (let row = open.pop(); row; row = open.pop()) this.close(row);
    this.source.hold(rows.length, from);
    return { rows, end: line };
  }

  /** Folds the value of the latest row unscanned, if it would be let go anyway. Gives the line to go on from. */
  private pastSchema(line: number): number {
    const { text, waiting: row } = this;
    if (!row || this.open.length <= this.keptDepth || line < this.scanUpTo) return line;
    const { last, end } = pastEntries(text, line, row.column);
    const next = pastComments(text, end);
    const isWhole = end > line && text[next] !== '\t' && columnOf(text, next) <= row.column;
    const lastRow = isWhole ? unfold(this.source, last, end)?.at(-1) : undefined;
    if (!lastRow) {
      this.scanUpTo = end;
      return line;
    }
    row.folded = { isItem: text[skipSpaces(text, line)] === '-', line };
    row.leafEnd = lastRow.leafEnd;
    this.waiting = undefined;
    return end;
  }

  /** A short cut for how most lines start. It gives what `token` would, or `start` for any other line. */
  private simpleKey(start: number, column: number): number {
    SIMPLE_KEY.lastIndex = start;
    if (!SIMPLE_KEY.test(this.text)) return start;
    const end = SIMPLE_KEY.lastIndex;
    if (!this.addRow(false, column, start, end - 1, end)) return UNSURE;
    return this.text[end] === ' ' ? end + 1 : end;
  }

  /** A short cut for the value of most keys: text on the key's line, with the next line no deeper than the key. */
  private simpleValue(start: number): number {
    const { text, waiting: row } = this;
    SIMPLE_VALUE.lastIndex = start;
    if (row?.indicatorEnd !== start - 1 || !SIMPLE_VALUE.test(text)) return start;
    const end = SIMPLE_VALUE.lastIndex;
    const next = skipSpaces(text, end + 1);
    if (next - end - 1 > row.column || isBlank(text.charCodeAt(next))) return start;
    row.leafStart = start;
    row.leafEnd = end;
    this.waiting = undefined;
    return end;
  }

  /** Takes a dash, a key or a value, and gives the offset of what follows it. */
  private token(start: number, column: number): number {
    const { text } = this;
    const first = text.charAt(start);
    if (!INDICATORS.includes(first)) return this.keyOrScalar(start, column, false);
    if ((first === '-' || first === '?' || first === ':') && isBlank(text.charCodeAt(start + 1))) {
      const isDash = first === '-' && this.addRow(true, column, start, start, start + 1);
      return isDash ? skipSpaces(text, start + 1) : UNSURE;
    }
    if (first === '|' || first === '>') return this.leaf(start, blockScalarEnd(text, start, this.indent()), column);
    if (first === '[' || first === '{') return this.leaf(start, flowEnd(this.source, start, this.open.length), column);
    return NO_PLAIN_START.includes(first) ? UNSURE : this.keyOrScalar(start, column, first === '"' || first === "'");
  }

  private keyOrScalar(start: number, column: number, isQuoted: boolean): number {
    const { text } = this;
    const end = isQuoted ? quotedEnd(text, start) : plainLineEnd(text, start);
    if (end === UNSURE) return UNSURE;
    const colon = skipWhite(text, end);
    if (text[colon] !== ':' || !isBlank(text.charCodeAt(colon + 1))) {
      return this.leaf(start, isQuoted ? end : plainEnd(text, end, this.indent()), column);
    }
    if (isQuoted ? nextLine(text, start) <= end : text.startsWith('<<', start)) return UNSURE;
    return this.addRow(false, column, start, end, colon + 1) ? skipWhite(text, colon + 1) : UNSURE;
  }

  private indent(): number {
    return this.waiting?.column ?? 0;
  }

  private leaf(start: number, end: number, column: number): number {
    const row = this.waiting;
    if (end === UNSURE || !row) return UNSURE;
    // Go lets the header of a block scalar stand on the next line, level with its key.
    if (column < row.column || (column === row.column && !'|>'.includes(this.text.charAt(start)))) return UNSURE;
    row.leafStart = start;
    row.leafEnd = end;
    this.waiting = undefined;
    const after = skipWhite(this.text, end);
    return endsLine(this.text, after) ? after : UNSURE;
  }

  private addRow(isItem: boolean, column: number, start: number, keyEnd: number, indicatorEnd: number): boolean {
    const { waiting, rows, open } = this;
    // A collection may start on the line of a dash, but not on the line of a key.
    if (waiting && !waiting.isItem && waiting.start >= start - column) return false;
    const isChild = waiting && (column > waiting.column || (column === waiting.column && isItem && !waiting.isItem));
    if (!isChild && rows.length > 0 && !this.closeUpToSibling(isItem, column)) return false;
    const row: Row = {
      index: rows.length,
      isItem,
      column,
      start,
      keyEnd,
      indicatorEnd,
      leafStart: indicatorEnd,
      leafEnd: indicatorEnd,
      next: 0,
      folded: undefined,
    };
    if (rows.push(row) > MAX_ENTRIES) this.source.hold(rows.length, start);
    if (open.push(row) > MAX_DEPTH) this.source.fail(start, TOO_DEEP);
    this.waiting = row;
    return true;
  }

  private closeUpToSibling(isItem: boolean, column: number): boolean {
    for (let row = this.open.pop(); row && row.column >= column; row = this.open.pop()) {
      this.close(row);
      if (row.column === column && row.isItem === isItem) return true;
    }
    return false;
  }

  /** Only a key is folded, since its collection starts on a line of its own and can be scanned alone. */
  private close(row: Row): void {
    const { rows } = this;
    const first = rows[row.index + 1];
    if (first && !row.isItem && this.open.length >= this.keptDepth) {
      row.folded = { isItem: first.isItem, line: first.start - first.column };
      row.leafEnd = (rows.pop() ?? row).leafEnd;
      while (rows.length > row.index + 1) rows.pop();
    }
    row.next = rows.length;
  }
}
