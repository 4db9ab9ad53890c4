// One pass over a block-style document that finds where each key and list item starts and ends, and decodes nothing.
import {
  blockScalarEnd,
  endsLine,
  flowEnd,
  isBlank,
  nextLine,
  plainEnd,
  plainLineEnd,
  quotedEnd,
  skipSpaces,
  skipWhite,
  UNSURE,
} from './extents.ts';
import { MAX_DEPTH, TOO_DEEP } from './limits.ts';
import type { Source } from './tree.ts';

/** A key or a dash. The rows of its value, if that is a block collection, follow it up to `next`. */
export interface Row {
  readonly isItem: boolean;
  readonly column: number;
  readonly start: number;
  readonly keyEnd: number;
  readonly indicatorEnd: number;
  /** The scalar or flow collection that is its value. Both are `indicatorEnd` where there is none. */
  leafStart: number;
  leafEnd: number;
  next: number;
}

export interface Outline {
  readonly rows: readonly Row[];
  /** Short of the text's end where a line is indented less than the first key: Go reads no further. */
  readonly end: number;
}

/** The outline, or undefined where it is not certain: anchors, aliases, tags, merges, `?` keys, and any fault. */
export function outlineOf(source: Source): Outline | undefined {
  return new Scanner(source).scan();
}

const NO_PLAIN_START = '&*!%@`,]}\t';

class Scanner {
  private readonly text: string;
  private readonly rows: Row[] = [];
  /** The latest row of each collection that has not ended, outermost first. */
  private readonly open: Row[] = [];
  /** The latest row, while it has no value yet. */
  private waiting: Row | undefined;

  constructor(private readonly source: Source) {
    this.text = source.text;
  }

  scan(): Outline | undefined {
    const { text, rows } = this;
    let line = 0;
    while (line < text.length) {
      let at = skipSpaces(text, line);
      if (!endsLine(text, at) && at - line < (rows[0]?.column ?? 0) && text[at] !== '\t') break;
      while (at !== UNSURE && !endsLine(text, at)) at = this.token(at, at - line);
      if (at === UNSURE) return undefined;
      line = nextLine(text, at);
    }
    for (const row of this.open) row.next = rows.length;
    return { rows, end: line };
  }

  /** Takes a dash, a key or a value, and gives the offset of what follows it. */
  private token(start: number, column: number): number {
    const { text } = this;
    const first = text.charAt(start);
    if ((first === '-' || first === '?' || first === ':') && isBlank(text.charCodeAt(start + 1))) {
      const isDash = first === '-' && this.addRow(true, column, start, start, start + 1);
      return isDash ? skipSpaces(text, start + 1) : UNSURE;
    }
    if (first === '|' || first === '>') return this.leaf(start, blockScalarEnd(text, start, this.indent()), column);
    if (first === '[' || first === '{') return this.leaf(start, flowEnd(this.source, start, this.open.length), column);
    if (NO_PLAIN_START.includes(first)) return UNSURE;

    const isQuoted = first === '"' || first === "'";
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
    const row = {
      isItem,
      column,
      start,
      keyEnd,
      indicatorEnd,
      leafStart: indicatorEnd,
      leafEnd: indicatorEnd,
      next: 0,
    };
    rows.push(row);
    if (open.push(row) > MAX_DEPTH) this.source.fail(start, TOO_DEEP);
    this.waiting = row;
    return true;
  }

  private closeUpToSibling(isItem: boolean, column: number): boolean {
    for (let row = this.open.pop(); row && row.column >= column; row = this.open.pop()) {
      row.next = this.rows.length;
      if (row.column === column && row.isItem === isItem) return true;
    }
    return false;
  }
}
