// The tree over an outline. A slice of the text is read when a fix first asks for it, and never otherwise.
import type { Row } from './outline.ts';
import { parseSlice } from './parse.ts';
import { keyOf, scalarAt } from './scalar.ts';
import { Collection, type Entry, type Node, type Source } from './tree.ts';

/** The block collection that starts at row `from` and ends before row `to`. */
export function collectionOver(source: Source, rows: readonly Row[], from: number, to: number): Collection {
  return new Collection(rows[from]?.isItem ? 'list' : 'map', 'block', () => {
    const entries: Entry[] = [];
    for (let index = from, row = rows[index]; row && index < to; index = row.next, row = rows[index]) {
      entries.push(entryOver(source, rows, index, row));
    }
    return entries;
  });
}

function entryOver(source: Source, rows: readonly Row[], index: number, row: Row): Entry {
  const { start, keyEnd, indicatorEnd } = row;
  const hasRows = row.next > index + 1;
  const value = hasRows ? collectionOver(source, rows, index + 1, row.next) : leafOf(source, row);
  const end = (rows[row.next - 1] ?? row).leafEnd;
  return {
    key: row.isItem ? '' : keyOf(scalarAt(source, start, keyEnd, row.column)),
    value,
    place: { start, keyEnd, indicatorEnd, valueStart: row.leafStart, end, inline: value.style !== 'block' },
  };
}

function leafOf(source: Source, { leafStart, leafEnd, column }: Row): Node {
  const first = leafStart < leafEnd ? source.text[leafStart] : '';
  if (first !== '{' && first !== '[') return scalarAt(source, leafStart, leafEnd, column);
  return new Collection(first === '{' ? 'map' : 'list', 'flow', () => {
    if (source.text.slice(leafStart + 1, leafEnd) === (first === '{' ? '}' : ']')) return [];
    const node = parseSlice(source, leafStart, leafEnd);
    return node.type === 'scalar' ? [] : node.entries;
  });
}
