// The tree over an outline. A slice of the text is read when a fix first asks for it, and never otherwise.
import { keyAt, scalarAt } from '../scalar.ts';
import { Collection, type Entry, type Node, type Source } from '../tree.ts';
import { nextLine } from './extents.ts';
import { flowOver } from './flow.ts';
import { unfold, type Row } from './outline.ts';
import { parseEntries } from './parse.ts';

/** The block collection that starts at row `from` and ends before row `to`. */
export function collectionOver(source: Source, rows: readonly Row[], from: number, to: number): Collection {
  return new Collection(rows[from]?.isItem ? 'list' : 'map', 'block', () => entriesOver(source, rows, from, to));
}

function entriesOver(source: Source, rows: readonly Row[], from = 0, to = rows.length): Entry[] {
  const entries: Entry[] = [];
  for (let row = rows[from]; row && row.index < to; row = rows[row.next]) {
    const { start, keyEnd, indicatorEnd } = row;
    const value = nodeOf(source, rows, row);
    const end = (rows[row.next - 1] ?? row).leafEnd;
    entries.push({
      key: row.isItem ? '' : keyAt(source, start, keyEnd, row.column),
      value,
      place: { start, keyEnd, indicatorEnd, valueStart: row.leafStart, end, inline: value.style !== 'block' },
    });
  }
  return entries;
}

function nodeOf(source: Source, rows: readonly Row[], row: Row): Node {
  const { folded, index, next, leafEnd } = row;
  if (!folded) return next > index + 1 ? collectionOver(source, rows, index + 1, next) : leafOf(source, row);
  return new Collection(folded.isItem ? 'list' : 'map', 'block', () => {
    const inner = unfold(source, folded.line, leafEnd);
    return inner ? entriesOver(source, inner) : parseEntries(source, folded.line, nextLine(source.text, leafEnd));
  });
}

function leafOf(source: Source, { leafStart, leafEnd, column }: Row): Node {
  const first = leafStart < leafEnd ? source.text[leafStart] : '';
  if (first !== '{' && first !== '[') return scalarAt(source, leafStart, leafEnd, column);
  return flowOver(source, leafStart, leafEnd);
}
