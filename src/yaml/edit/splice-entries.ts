// Splices for the entries that joined or left a collection.
import { columnOf, lineEnd, lineStart } from '../read/extents.ts';
import { isPlaced, stays, type Collection, type Entry, type TextPlace, type PlacedInText } from '../tree.ts';
import { headStart, ownsLine, tailEnd } from './comments.ts';
import { pad } from './lines.ts';
import type { Splices } from './splices.ts';
import type { Writer } from './write.ts';

export interface Output {
  /** The text that the tree was read from. */
  readonly view: string;
  readonly splices: Splices;
  readonly writer: Writer;
}

/** New entries, and the entries of the source that they stand between. `next` is one that stays. */
interface Run {
  readonly entries: Entry[];
  readonly previous: PlacedInText | undefined;
  readonly next: PlacedInText | undefined;
}

function isAdded(entry: Entry): boolean {
  return !entry.place && !entry.role && entry.change !== 'removed';
}

/** In a map, all new entries are one run at the end. */
function runsOf({ type, entries }: Collection): Run[] {
  const runs: Run[] = [];
  let added: Entry[] = [];
  let previous: PlacedInText | undefined;
  for (const entry of entries) {
    if (isAdded(entry)) added.push(entry);
    if (!isPlaced(entry)) continue;
    if (type === 'list' && added.length > 0 && entry.change !== 'removed') {
      runs.push({ entries: added, previous, next: entry });
      added = [];
    }
    previous = entry;
  }
  return added.length > 0 ? [...runs, { entries: added, previous, next: undefined }] : runs;
}

export function spliceEntries(output: Output, collection: Collection): void {
  if (!collection.loaded?.some((entry) => isAdded(entry) || (entry.place && !stays(entry)))) return;
  if (collection.style === 'block') spliceBlock(output, collection);
  else spliceFlow(output, collection);
}

function spliceBlock(output: Output, collection: Collection): void {
  const { view, splices, writer } = output;
  const placed = collection.entries.filter(isPlaced);
  const column = columnOf(view, placed[0]?.place.start ?? 0);
  cutLines(output, placed);
  for (const { entries, previous, next } of runsOf(collection)) {
    const lines = entries.flatMap((entry) => writer.blockEntry(collection.type, entry, column));
    if (previous && collection.type === 'map') {
      // After a one-line entry, a new key is near the top and easy to see: `namespace` lands under `name`.
      const last = placed.findLast((entry) => stays(entry) && entry.place.inline) ?? placed.findLast(stays) ?? previous;
      splices.putLines(lineEnd(view, last.place.end), lines, column);
    } else if (previous) {
      splices.putLines(tailEnd(view, previous.place), lines, column);
    } else if (next && ownsLine(view, next.place)) {
      splices.putLines(headStart(view, next.place, 0), lines, column);
    } else if (next) {
      splices.put(next.place.start, next.place.start, [...lines, pad(column)].join(splices.eol).slice(column));
    }
  }
}

function cutLines({ view, splices }: Output, placed: readonly PlacedInText[]): void {
  let previous: TextPlace | undefined;
  for (const { place, change, vacated } of placed) {
    if (change !== 'removed') {
      previous = place;
      continue;
    }
    const start = ownsLine(view, place) ? lineEnd(view, lineStart(view, place.start) - 1) : place.start;
    // Blank lines and deep comments after a cut would join a block scalar that ends just before it.
    const end = previous?.inline === false ? tailEnd(view, place, true) : (vacated?.end ?? lineEnd(view, place.end));
    splices.put(vacated?.start ?? start, end, '');
  }
}

function spliceFlow(output: Output, collection: Collection): void {
  const { view, splices, writer } = output;
  const placed = collection.entries.filter(isPlaced);
  const lastIndex = placed.findLastIndex(stays);
  const last = placed[lastIndex]?.place;
  if (!last) return;
  let appended = '';
  for (const { entries, next } of runsOf(collection)) {
    const column = (): number => columnOf(view, (next?.place ?? last).start);
    const text = entries.map((entry) => writer.flowEntry(collection.type, entry, column)).join(', ');
    const written = text.replaceAll('\n', splices.eol);
    if (next) splices.put(next.place.start, next.place.start, `${written}, `);
    else appended = `, ${written}`;
  }
  // To Go, `a:,` and `!tag,` are each one word.
  const gap = /[\w"'\]}]/.test(view.charAt(last.end - 1)) && view[last.valueStart] !== '!' ? '' : ' ';
  if (appended || lastIndex < placed.length - 1) splices.put(last.end, last.end, gap + appended);
  // Each removed entry goes with one comma: the one after it, or after the last that stays, the one before it.
  placed.forEach(({ place, change }, index) => {
    if (change !== 'removed') return;
    splices.put(place.start, place.end, '');
    const [left, right] = index < lastIndex ? [place, placed[index + 1]?.place] : [placed[index - 1]?.place, place];
    if (left && right) cutComma(output, left.end, right.start);
  });
}

/** Cuts what lies between two entries, but for its comments. */
function cutComma({ view, splices }: Output, start: number, end: number): void {
  const between = view.slice(start, end);
  if (!between.includes('#')) return splices.put(start, end, '');
  const comma = between.replace(/#.*/g, (comment) => pad(comment.length)).indexOf(',');
  splices.put(start + comma, start + comma + 1, between[comma + 1] === '#' ? ' ' : '');
}
