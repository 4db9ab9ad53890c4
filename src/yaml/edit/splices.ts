// Replacements of parts of a text, gathered in any order and applied in one pass.
import { skipWhite } from '../read/extents.ts';
import type { Span } from '../tree.ts';
import { openBlock, pad } from './lines.ts';

/** A block scalar that new lines end in. `column` is that of their entry. */
interface OpenBlock {
  readonly column: number;
  readonly keepsBlanks: boolean;
}

interface Splice extends Span {
  readonly text: string;
  readonly open?: OpenBlock;
}

export class Splices {
  private readonly all: Splice[] = [];

  constructor(readonly eol: string) {}

  /** Texts that are put at one offset stand in the order of the calls. Spans may overlap. */
  put(start: number, end: number, text: string): void {
    this.all.push({ start, end, text });
  }

  /** Puts lines after the line that ends at `at`. `before` is the start of their entry, where it stands on that line. */
  putLines(at: number, lines: readonly string[], column: number, before: readonly string[] = []): void {
    const indicators = openBlock([...before, ...lines]);
    const open = indicators === undefined ? undefined : { column, keepsBlanks: indicators.includes('+') };
    this.all.push({ start: at, end: at, text: lines.map((line) => this.eol + line).join(''), open });
  }

  /**
   * The span of the text with the splices, in pieces, so that a long text is not copied. Without a span it is the whole
   * text, which nothing will follow.
   */
  applyTo(original: string, span?: Span): string[] {
    const last = span?.end ?? original.length;
    const opens: [number, OpenBlock][] = [];
    const pieces: string[] = [];
    let length = 0;
    const add = (piece: string): void => {
      if (piece !== '') pieces.push(piece);
      length += piece.length;
    };
    let done = span?.start ?? 0;
    this.all.sort((a, b) => a.start - b.start || Math.sign(a.end - a.start) - Math.sign(b.end - b.start));
    for (const { start, end, text, open } of this.all) {
      add(original.slice(done, Math.min(start, last)));
      add(text);
      done = Math.max(done, end);
      if (open) opens.push([length, open]);
    }
    add(original.slice(done, last));
    if (!span && opens.at(-1)?.[0] === length) add(this.eol);
    return opens.length > 0 ? [this.closeBlocks(pieces.join(''), opens)] : pieces;
  }

  /** An empty comment ends a new block scalar where the lines after it would become part of it. */
  private closeBlocks(text: string, opens: readonly [number, OpenBlock][]): string {
    let result = '';
    let done = 0;
    for (const [end, open] of opens) {
      if (end === done || !takesIn(open, text, end)) continue;
      result += `${text.slice(done, end)}${this.eol}${pad(open.column)}#`;
      done = end;
    }
    return result + text.slice(done);
  }
}

const BREAK = /\r\n|[\n\r\x85\u2028\u2029]/y;

function takesIn({ column, keepsBlanks }: OpenBlock, text: string, end: number): boolean {
  BREAK.lastIndex = end;
  for (let blanks = 0; BREAK.test(text); blanks++) {
    const line = BREAK.lastIndex;
    const at = skipWhite(text, line);
    if ((keepsBlanks && blanks > 0) || at - line > column) return true;
    BREAK.lastIndex = at;
  }
  return false;
}
