// Turns the marks that edits left on a tree into splices of the original text.
import { columnOf, lineEnd, lineStart, skipSpaces } from '../read/extents.ts';
import { isPlaced, stays, type Collection, type Node, type PlacedInText } from '../tree.ts';
import { readsAs, valueOf } from '../value.ts';
import { ownsLine, strayComments } from './comments.ts';
import { pad, shift, splitLines } from './lines.ts';
import { spliceEntries, type Output } from './splice-entries.ts';
import { Splices } from './splices.ts';
import { below, Writer, type Excerpt } from './write.ts';

const COMMENT = /[ \t]+#[^\r\n]*/y;

/** Gives the text in pieces. `view` is the text that the tree was read from; `original` has the same offsets and the real line breaks. */
export function splice(original: string, view: string, root: Collection): string[] {
  const [eol, writer] = [view.includes('\r\n') ? '\r\n' : '\n', writerFor(view, root)];
  if (root.entries.some(stays)) return new Splicer(view, eol, writer, root).splices.applyTo(original);
  const preamble = /^(?:[ \t]*(?:#.*)?\r?\n)*/.exec(view)?.[0].length;
  return [original.slice(0, preamble) + writer.document(root).replaceAll('\n', eol)];
}

/** Writes new nodes in the manner of the document, and copied ones with its text. */
export function writerFor(view: string, root: Node): Writer {
  const writer: Writer = new Writer(root.style === 'flow', (copy): Excerpt => {
    const start = copy.span?.start ?? 0;
    const text = new Splicer(view, '\n', writer, copy).splices.applyTo(view, copy.span).join('');
    if (copy.style === 'flow') {
      const lines = splitLines(text);
      const least = lines.slice(1).reduce((column, line) => Math.min(column, skipSpaces(line, 0)), Infinity);
      return { lines, column: least };
    }
    const lines = splitLines(pad(columnOf(view, start)) + text);
    const column = columnOf(view, copy.entries.find(isPlaced)?.place.start ?? 0);
    return { lines: lines[0]?.trim() ? lines : lines.slice(1), column };
  });
  return writer;
}

class Splicer implements Output {
  readonly splices: Splices;
  /** The nodes that keep their place, and with it their anchor. */
  private readonly kept = new Map<Node | object, Node>();

  constructor(
    readonly view: string,
    eol: string,
    readonly writer: Writer,
    root: Collection,
  ) {
    this.splices = new Splices(eol);
    this.collection(root);
  }

  private collection(collection: Collection): void {
    for (const entry of collection.loaded ?? []) if (stays(entry)) this.entry(entry, collection);
    spliceEntries(this, collection);
  }

  private entry(entry: PlacedInText, parent: Collection): void {
    const { place, value } = entry;
    if (entry.renamed) {
      const explicit = /^\?\s/.test(this.view.slice(place.start, place.keyEnd)) ? '? ' : '';
      this.splices.put(place.start, place.keyEnd, explicit + this.writer.key(entry.key));
    }
    if (this.needsRewriting(entry)) return this.rewrite(entry, parent);
    if (entry.anchor) return;
    if (value.type !== 'scalar') {
      this.kept.set(value, value);
      if (value.style !== 'braceless') this.collection(value);
    } else if (value.origin) {
      // A respelt scalar is a new node with the old one's origin.
      this.kept.set(value.origin, value);
      if (entry.change === 'respelt') this.splices.put(value.origin.start, value.origin.end, value.spelling);
    }
  }

  private needsRewriting({ change, anchor, value, touched }: PlacedInText): boolean {
    if (anchor) {
      // An alias stays one for as long as its anchor is there and reads as it should.
      const now = this.kept.get(anchor.type === 'scalar' ? (anchor.origin ?? anchor) : anchor);
      return !now || !readsAs(now, valueOf(value));
    }
    if (change === 'replaced') return true;
    if (value.type === 'scalar' || !touched) return false;
    return value.style === 'braceless' || !value.entries.some(stays);
  }

  private rewrite(entry: PlacedInText, parent: Collection): void {
    const { view, splices } = this;
    const { place, value } = entry;
    const lacksColon = place.indicatorEnd === -1 && parent.type === 'map';
    if (parent.style === 'block' && !lacksColon) return this.rewriteInBlock(entry);
    const column = (): number => columnOf(view, place.start);
    const text = this.writer.flow(value, column).replaceAll('\n', splices.eol);
    if (!lacksColon) return this.putInline(entry, text);
    splices.put(place.end, place.end, `${parent.style === 'block' ? splices.eol + pad(column()) : ''}: ${text}`);
  }

  private putInline({ place }: PlacedInText, text: string): void {
    const { indicatorEnd, valueStart, end, inline } = place;
    const gap = this.view[end] === '#' ? ' ' : '';
    if (inline && valueStart < end) this.splices.put(valueStart, end, text + gap);
    else this.splices.put(indicatorEnd, end, ` ${text}${gap}`);
  }

  private rewriteInBlock(entry: PlacedInText): void {
    const { view, splices } = this;
    const { place, value, comments } = entry;
    const column = columnOf(view, place.start);
    const { head, rest, isBlock } = this.writer.value(value, column);
    if (isBlock)
      splices.put(place.indicatorEnd, place.end, (head && ` ${head}`) + (view[place.end] === '#' ? ' ' : ''));
    else this.putInline(entry, [head, ...rest].join(splices.eol));

    // The comment on the old last line goes with its entry. The one after the colon stays.
    const at = lineEnd(view, place.end);
    const emptied =
      value.type === 'scalar' || entry.change || entry.anchor ? undefined : value.entries.filter(isPlaced);
    const last = place.inline ? undefined : emptied?.at(-1);
    if (last && (isBlock || last.vacated)) splices.put(place.end, last.vacated?.end ?? at, '');
    COMMENT.lastIndex = place.indicatorEnd;
    const kept = isBlock || !place.inline ? COMMENT.exec(view)?.[0] : undefined;
    splices.put(at, at, (COMMENT.lastIndex < place.end ? (kept ?? '') : '') + (comments?.beside ?? ''));

    const above = comments?.above ?? [];
    const hasRoom = ownsLine(view, place);
    if (hasRoom && above.length > 0) {
      splices.putLines(lineEnd(view, lineStart(view, place.start) - 1), shift(above, 0, column), column);
    }
    const [first, lines] = [`${pad(column)}- ${head}`, isBlock ? rest : []];
    const after = below([first, ...lines], [...(hasRoom ? [] : above), ...(comments?.below ?? [])], column);
    const strays = emptied ? strayComments(view, place, emptied) : [];
    splices.putLines(at, [...strays, ...lines, ...after], column, [first]);
  }
}
