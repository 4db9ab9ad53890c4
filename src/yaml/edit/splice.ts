// Turns the marks that edits left on a tree into splices of the original text.
import { isDeepStrictEqual } from 'node:util';
import { isBreak, lineEnd, lineStart, nextLine, skipSpaces } from '../read/extents.ts';
import type { Collection, Entry, Node, Place } from '../tree.ts';
import { valueOf } from '../value.ts';
import { isOneLine, writeBlock, writeBlockEntry, writeFlow, writeFlowEntry, writeKey } from './write.ts';

interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

type Placed = Entry & { readonly place: Place };

/** `view` is the text that the tree was read from; `original` has the same offsets and the real line breaks. */
export function splice(original: string, view: string, root: Collection): string {
  const splicer = new Splicer(view, root);
  let result = '';
  let done = 0;
  for (const { start, end, text } of splicer.splices.sort((a, b) => a.start - b.start)) {
    result += original.slice(done, Math.max(done, start)) + text;
    done = Math.max(done, end);
  }
  return result + original.slice(done);
}

function isPlaced(entry: Entry): entry is Placed {
  return entry.place !== undefined;
}

function stays(entry: Entry): entry is Placed {
  return isPlaced(entry) && entry.change !== 'removed';
}

class Splicer {
  readonly splices: Splice[] = [];
  /** The nodes that keep their place, and with it their anchor. */
  private readonly kept = new Map<Node | object, Node>();
  private readonly eol: string;
  private readonly json: boolean;

  constructor(
    private readonly view: string,
    root: Collection,
  ) {
    this.eol = view.includes('\r\n') ? '\r\n' : '\n';
    this.json = root.style === 'flow';
    this.collection(root);
  }

  private put(start: number, end: number, text: string): void {
    this.splices.push({ start, end, text });
  }

  private lines(lines: readonly string[]): string {
    return lines.map((line) => this.eol + line).join('');
  }

  private column(place: Place): number {
    return place.start - lineStart(this.view, place.start);
  }

  private collection(collection: Collection): void {
    const entries = collection.loaded ?? [];
    const placed = entries.filter(isPlaced);
    placed.forEach((entry) => stays(entry) && this.entry(entry, collection));
    const added = entries.filter((entry) => !entry.place && !entry.role && entry.change !== 'removed');
    if (added.length === 0 && placed.every(stays)) return;
    const stepOf = (entry: Entry): string | number => (collection.type === 'map' ? entry.key : 0);
    const staying = placed.filter(stays);
    // After a one-line entry, a new key is near the top and easy to see: `namespace` lands under `name`.
    const last =
      (collection.style === 'block' && collection.type === 'map' && staying.findLast((entry) => entry.place.inline)) ||
      staying.at(-1);
    if (!last) return;
    if (collection.style === 'block') {
      this.cutLines(placed);
      const lines = added.flatMap((entry) => writeBlockEntry(stepOf(entry), entry.value, this.column(last.place)));
      const at = lineEnd(this.view, last.place.end);
      this.put(at, at, this.lines(lines));
    } else {
      const text = added.map((entry) => `, ${writeFlowEntry(stepOf(entry), entry.value, this.json)}`).join('');
      this.cutFlow(placed, last, text);
    }
  }

  private cutLines(placed: readonly Placed[]): void {
    let previous: Place | undefined;
    for (const { place, change } of placed) {
      if (change !== 'removed') {
        previous = place;
        continue;
      }
      const line = lineStart(this.view, place.start);
      const ownsLine = line > 0 && skipSpaces(this.view, line) === place.start;
      const end = lineEnd(this.view, place.end);
      this.put(
        ownsLine ? lineEnd(this.view, line - 1) : place.start,
        previous?.inline === false ? this.pastFiller(end, place) : end,
        '',
      );
    }
  }

  /** Blank lines and deep comments after a cut would join a block scalar that ends just before it. */
  private pastFiller(from: number, place: Place): number {
    const { view } = this;
    let end = from;
    for (let line = nextLine(view, end); line < view.length; line = nextLine(view, end)) {
      const at = skipSpaces(view, line);
      if (!isBreak(view.charCodeAt(at)) && (view[at] !== '#' || at - line <= this.column(place))) break;
      end = lineEnd(view, at);
    }
    return end;
  }

  /** Each removed entry goes with one comma. `appended` takes the place of what follows the last that stays. */
  private cutFlow(placed: readonly Placed[], last: Placed, appended: string): void {
    placed.slice(0, placed.indexOf(last)).forEach((entry, index) => {
      if (entry.change === 'removed') this.put(entry.place.start, (placed[index + 1] ?? last).place.start, '');
    });
    // To Go, `a:,` and `!tag,` are each one word.
    const gap =
      /[\w"'\]}]/.test(this.view.charAt(last.place.end - 1)) && this.view[last.place.valueStart] !== '!' ? '' : ' ';
    this.put(last.place.end, (placed.at(-1) ?? last).place.end, gap + appended);
  }

  private entry(entry: Placed, parent: Collection): void {
    const { place, value } = entry;
    if (entry.renamed) {
      const explicit = /^\?\s/.test(this.view.slice(place.start, place.keyEnd)) ? '? ' : '';
      this.put(place.start, place.keyEnd, explicit + writeKey(entry.key, this.json));
    }
    if (this.needsRewriting(entry)) return this.rewrite(entry, parent);
    if (entry.anchor) return;
    if (value.type !== 'scalar') {
      this.kept.set(value, value);
      if (value.style !== 'braceless') this.collection(value);
    } else if (value.origin) {
      // A respelt scalar is a new node with the old one's origin.
      this.kept.set(value.origin, value);
      if (entry.change === 'respelt') this.put(value.origin.start, value.origin.end, value.spelling);
    }
  }

  private needsRewriting({ change, anchor, value, touched }: Placed): boolean {
    if (anchor) {
      // An alias stays one for as long as its anchor is there and reads as it should.
      const now = this.kept.get(anchor.type === 'scalar' ? (anchor.origin ?? anchor) : anchor);
      return !now || !isDeepStrictEqual(valueOf(now), valueOf(value));
    }
    if (change === 'replaced') return true;
    if (value.type === 'scalar' || !touched) return false;
    return value.style === 'braceless' || !value.entries.some(stays);
  }

  private rewrite({ place, value }: Placed, parent: Collection): void {
    const { indicatorEnd, valueStart, end } = place;
    const inBlock = parent.style === 'block';
    if (indicatorEnd === -1 && parent.type === 'map') {
      const colon = inBlock ? `${this.eol}${' '.repeat(this.column(place))}: ` : ': ';
      return this.put(end, end, colon + writeFlow(value, this.json));
    }
    const gap = this.view[end] === '#' ? ' ' : '';
    if (inBlock && value.type !== 'scalar' && !isOneLine(value)) {
      const at = lineEnd(this.view, end);
      this.put(indicatorEnd, end, gap);
      this.put(at, at, this.lines(writeBlock(value, this.column(place) + 2)));
    } else if (place.inline && valueStart < end) {
      this.put(valueStart, end, writeFlow(value, this.json) + gap);
    } else {
      this.put(indicatorEnd, end, ` ${writeFlow(value, this.json)}${gap}`);
    }
  }
}
