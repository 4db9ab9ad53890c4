// Copies of entries that are written with their own text at another place in the document.
import type { Document } from '../document.ts';
import { columnOf, lineEnd } from '../read/extents.ts';
import {
  Collection,
  duplicate,
  isPlaced,
  type Comments,
  type Entry,
  type Node,
  type PlacedInText,
  type Span,
} from '../tree.ts';
import { commentLines, headStart, ownsLine, strayComments, tailEnd } from './comments.ts';

const COMMENT = /(?:[ \t]+[&!]\S*)*([ \t]*#[^\r\n]*)/y;

/** Copies entries of one collection. */
export class Carrier {
  private readonly text: string;
  private previous: Map<Entry, PlacedInText | undefined> | undefined;

  constructor(
    private readonly document: Document,
    private readonly parent: Collection,
  ) {
    this.text = document.view.text;
  }

  copy(entry: Entry): Entry {
    if (entry.place) this.document.assertExact(entry.place.start, entry.place.end);
    this.document.rearranged = true;
    const value = this.copyValue(entry);
    const comments = this.isInBlock(entry) ? this.commentsOf(entry, value) : entry.comments;
    if (!entry.place || entry.value.style !== 'flow' || value.style !== 'made')
      return { key: entry.key, value, comments };
    const inside = strayComments(this.text, entry.place, entry.value.entries.filter(isPlaced));
    const above = [...(comments?.above ?? []), ...inside.map((line) => line.trimStart())];
    return { key: entry.key, value, comments: { beside: '', below: [], ...comments, above } };
  }

  /** The collection, written entry by entry. */
  copyAll(): Collection {
    const entries = [...this.parent.children()].map(([, entry]) => this.copy(entry));
    return new Collection(this.parent.type, 'made', entries);
  }

  /** Says that the entry's comments have gone with its copy. */
  vacate(entry: Entry): void {
    if (this.isInBlock(entry)) entry.vacated = this.extentOf(entry);
  }

  private isInBlock(entry: Entry): entry is PlacedInText {
    return this.parent.style === 'block' && isPlaced(entry);
  }

  /** Anchors, aliases and merges mean something else in another place. A tag or a `?` can stand before an anchor. */
  private isBound({ place, value, anchor, role }: Entry): boolean {
    if (!place) return role !== undefined;
    if (anchor || role || /[&*!?]/.test(this.text.charAt(place.start) + this.text.charAt(place.valueStart)))
      return true;
    return value.type !== 'scalar' && value.entries.some((entry) => this.isBound(entry));
  }

  private copyValue(entry: Entry): Node {
    const { value, place } = entry;
    if (value.type === 'scalar' || value.style === 'made' || value.span) return duplicate(value);
    if (!place || value.style === 'braceless' || (this.document.parsedWhole && this.isBound(entry))) {
      return new Carrier(this.document, value).copyAll();
    }
    const copy = duplicate(value);
    const first = value.style === 'block' ? value.entries.find(isPlaced)?.place : undefined;
    copy.span = first
      ? {
          start: ownsLine(this.text, first) ? lineEnd(this.text, place.indicatorEnd) : first.start,
          end: lineEnd(this.text, place.end),
        }
      : { start: place.valueStart, end: place.end };
    return copy;
  }

  private extentOf(entry: PlacedInText): Span {
    if (!this.previous) {
      const placed = this.parent.entries.filter(isPlaced);
      this.previous = new Map(placed.map((each, index) => [each, placed[index - 1]]));
    }
    const before = this.previous.get(entry);
    const start = headStart(this.text, entry.place, before ? tailEnd(this.text, before.place) : 0);
    return { start, end: tailEnd(this.text, entry.place) };
  }

  private commentsOf(entry: PlacedInText, copy: Node): Comments {
    const { text } = this;
    const { place, value, comments } = entry;
    const { start, end } = this.extentOf(entry);
    const column = columnOf(text, place.start);
    const last = value.type !== 'scalar' && value.style === 'block' ? value.entries.findLast(isPlaced) : undefined;
    const isLeaf = place.inline || value.type === 'scalar';
    const between = isLeaf && place.indicatorEnd !== -1 ? text.slice(place.indicatorEnd, place.valueStart) : '';
    const inner = last && copy.style === 'made' ? tailEnd(text, last.place) : lineEnd(text, place.end);
    COMMENT.lastIndex = isLeaf ? place.end : place.indicatorEnd;
    return {
      above: [...commentLines(text.slice(start, place.start) + between, Infinity), ...(comments?.above ?? [])],
      beside: (COMMENT.exec(text)?.[1] ?? '').replace(/^#/, ' #') + (comments?.beside ?? ''),
      below: [...(comments?.below ?? []), ...commentLines(text.slice(inner, end), column)],
    };
  }
}
