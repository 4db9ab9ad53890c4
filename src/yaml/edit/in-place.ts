// Rewrites single entries of a document that a search of its text has found. Unlike the edits of `edit.ts`, these may
// change how a value is spelt and leave the value as it is, and an alias goes on naming its rewritten anchor.
import { sortedIndex } from 'lodash-es';
import type { Path } from '../../findings/path.ts';
import type { Document } from '../document.ts';
import { isPlaced, type Collection, type Node, type PlacedInText, type Span } from '../tree.ts';

export interface FoundEntry {
  readonly document: Document;
  readonly parent: Collection;
  readonly path: Path;
  readonly entry: PlacedInText;
}

/** The text that takes the place of a span of the document's body. */
export interface Rewrite extends Span {
  readonly text: string;
}

/** The entries with a scalar value in whose text ends a match of the global pattern. No other part is parsed. */
export function scalarEntriesMatching(document: Document, pattern: RegExp): FoundEntry[] {
  const offsets = [...document.view.text.matchAll(pattern)].map(
    ({ index, 0: match }) => index + match.trimEnd().length,
  );
  const holdsMatch = ({ place }: PlacedInText): boolean =>
    (offsets[sortedIndex(offsets, place.start)] ?? Infinity) <= place.end;
  const within = (parent: Node, above: Path): FoundEntry[] =>
    parent.type === 'scalar'
      ? []
      : parent.entries.flatMap((entry, index) => {
          if (!isPlaced(entry) || entry.anchor || !holdsMatch(entry)) return [];
          const path = [...above, parent.type === 'map' ? entry.key : index];
          return entry.value.type === 'scalar' ? { document, parent, path, entry } : within(entry.value, path);
        });
  return offsets.length > 0 ? within(document.root, []) : [];
}

/** The document's body with the rewrites, which come in the order of the text. */
export function rewrittenBody(document: Document, rewrites: readonly Rewrite[]): string {
  let body = '';
  let done = 0;
  for (const { start, end, text } of rewrites) {
    document.assertExact(start, end);
    body += document.body.slice(done, start) + text;
    done = end;
  }
  return body + document.body.slice(done);
}

/** The text of the document after the entry. */
export function textAfter({ document, entry }: FoundEntry): string {
  return document.view.text.slice(entry.place.end);
}
