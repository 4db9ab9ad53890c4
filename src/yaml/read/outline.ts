// One pass over a block-style document that finds where each key and list item starts and ends, and decodes nothing.
import { MAX_DEPTH, TOO_DEEP } from '../limits.ts';
import type { Source } from '../tree.ts';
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
  /** The first row of its value, where the rest were let go. `leafEnd` is then the end of the last. */
  folded: Row | undefined;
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

/** The rows that were let go, from `first` to the offset `end`. None is let go again, so no text is scanned thrice. */
export function unfold(source: Source, first: Row, end: number): readonly Row[] {
  const outline = new Scanner(source, Infinity).scan(first.start - first.column, end);
  if (!outline) throw new Error('A slice that was certain in its document is not so by itself');
  return outline.rows;
}

/** Nearly all rows below this depth are of CRD schemas, which no default fix reads. */
const KEPT_DEPTH = 5;
const NO_PLAIN_START = '&*!%@`,]}\t';
const INDICATORS = `-?:|>[{"'${NO_PLAIN_START}`;
/** Half the lines of a schema: a literal block or simple text, certainly valid, and then a key at the same column. */
const DESCRIPTION =
  /( +)description: (?:\|-?\n\1( +)\S.*\n(?:\1\2.*\n|\n){0,999}|\w[^\n:#]*\n(?:\1 +\w[^\n:#]*\n){0,999})(?=\1\w+:[ \n])/y;
const SIMPLE_KEY = /\w[\w./-]*:(?=\n| \S)/y;

class Scanner {
  private readonly text: string;
  private readonly rows: Row[] = [];
  /** The latest row of each collection that has not ended, outermost first. */
  private readonly open: Row[] = [];
  /** The latest row, while it has no value yet. */
  private waiting: Row | undefined;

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
      if (text.startsWith('description', at)) {
        line = this.pastDescription(line, column);
        at = line + column;
      }
      at = this.simpleKey(at, column);
      while (at !== UNSURE && !endsLine(text, at)) at = this.token(at, at - line);
      if (at === UNSURE) return undefined;
      line = nextLine(text, at);
    }
    for (let row = open.pop(); row; row = open.pop()) this.close(row);
    return { rows, end: line };
  }

  /** Gives the line after a description whose row would be let go anyway, and is not the first of its fold. */
  private pastDescription(line: number, column: number): number {
    const { open, keptDepth } = this;
    if (open[keptDepth]?.isItem !== false || column <= (open[keptDepth + 1]?.column ?? column)) return line;
    DESCRIPTION.lastIndex = line;
    return DESCRIPTION.test(this.text) ? DESCRIPTION.lastIndex : line;
  }

  /** A short cut for how most lines start. It gives what `token` would, or `start` for any other line. */
  private simpleKey(start: number, column: number): number {
    SIMPLE_KEY.lastIndex = start;
    if (!SIMPLE_KEY.test(this.text)) return start;
    const end = SIMPLE_KEY.lastIndex;
    if (!this.addRow(false, column, start, end - 1, end)) return UNSURE;
    return this.text[end] === ' ' ? end + 1 : end;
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
    rows.push(row);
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
    if (rows.length > row.index + 1 && !row.isItem && this.open.length >= this.keptDepth) {
      row.folded = rows[row.index + 1];
      row.leafEnd = (rows.pop() ?? row).leafEnd;
      while (rows.length > row.index + 1) rows.pop();
    }
    row.next = rows.length;
  }
}
