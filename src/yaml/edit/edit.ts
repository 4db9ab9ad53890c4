// Edits mark the tree, so later reads see them at once. The text is spliced once, when the document is written.
// Each edit says whether it changed anything. The caller has checked that the path fits the maps and lists on it.
import type { Path } from '../../findings/path.ts';
import type { Document } from '../document.ts';
import { primitiveOf, readableScalarOf, scalarOf, textOf } from '../scalar.ts';
import { Collection, entryAt, nodeAt, type Entry } from '../tree.ts';
import { isNull, nodeOf, readsAs, valueOf, type Value } from '../value.ts';
import { Carrier } from './carry.ts';
import { own, reach, replace } from './marks.ts';
import { replaceParts, type Replacement } from './respell.ts';
import { update } from './update.ts';

export type { Replacement };

/**
 * Gives a node the wanted value, and marks only what differs. It makes the maps on the way that are absent or null.
 * An index one past a list's end appends.
 */
export function setAt(document: Document, path: Path, value: Value): boolean {
  const entry = path.length === 0 ? { key: '', value: document.root } : entryAt(document.root, path);
  if (entry && !update(document, entry, value)) return false;
  const reached = touch(document, path);
  if (!entry) replace(reached, nodeOf(value, readableScalarOf));
  return true;
}

/** Puts an item into a list, before the one at the path's last index. */
export function insertAt(document: Document, path: Path, value: Value): boolean {
  const holder = touch(document, path.slice(0, -1));
  if (isNull(holder.value)) replace(holder, new Collection('list', 'made', []));
  const item = { key: '', value: nodeOf(value, readableScalarOf), touched: true };
  (holder.value as Collection).insert(Number(path.at(-1)), item);
  return true;
}

export function removeAt(document: Document, path: Path): boolean {
  const entry = entryAt(document.root, path);
  if (entry) ownerOf(document, path).remove(entry);
  return entry !== undefined;
}

/** Gives an entry another key, in place of any entry with that key. The bytes of its value stay. */
export function renameAt(document: Document, path: Path, key: string): boolean {
  const entry = entryAt(document.root, path);
  if (!entry || typeof path.at(-1) !== 'string' || path.at(-1) === key) return false;
  removeAt(document, [...path.slice(0, -1), key]);
  const map = ownerOf(document, path);
  if (entry.shadows) map.remove(entry.shadows);
  Object.assign(entry, { key, renamed: true, touched: true });
  map.reindex();
  return true;
}

export function rewriteAt(document: Document, path: Path, replacements: readonly Replacement[]): boolean {
  const old = nodeAt(document.root, path);
  if (old?.type !== 'scalar' || replacements.every(({ from, to }) => from === to)) return false;
  if (old.origin) document.assertExact(old.origin.start, old.origin.end);
  const value = primitiveOf(old);
  replaceParts(touch(document, path), old, typeof value === 'string' ? value : textOf(old), replacements);
  return true;
}

/** Writes the node at `from` at `to` as well, with its comments and its spelling. */
export function copyAt(document: Document, from: Path, to: Path): boolean {
  const node = nodeAt(document.root, from);
  const there = nodeAt(document.root, to);
  if (!node || (there && readsAs(there, valueOf(node)))) return false;
  put(document, to, carriedFrom(document, from));
  return true;
}

/** As `copyAt`, and removes the node at `from`. Both paths are those before the move. */
export function moveAt(document: Document, from: Path, to: Path): boolean {
  const entry = entryAt(document.root, from);
  const shared = from.slice(0, to.length).every((step, depth) => step === to[depth]);
  if (!entry || (shared && from.length === to.length)) return false;
  const carrier = new Carrier(document, ownerOf(document, from));
  const carried = carrier.copy(entry);
  // Where one path leads through the other, no entry is left over to remove.
  if (shared && from.length < to.length) {
    replace(touch(document, from), scalarOf(null));
    carried.comments = undefined;
  }
  put(document, to, carried);
  if (shared) return true;
  carrier.vacate(entry);
  return removeAt(document, from);
}

/** A copy of the node at a path, to be written at another. */
export function carriedFrom(document: Document, path: Path): Entry {
  const entry = entryAt(document.root, path);
  const parent = nodeAt(document.root, path.slice(0, -1)) as Collection;
  const carrier = new Carrier(document, parent);
  return entry ? carrier.copy(entry) : { key: '', value: carrier.copyAll() };
}

function put(document: Document, path: Path, { value, comments }: Entry): void {
  const entry = touch(document, path);
  replace(entry, value);
  entry.comments = comments;
}

/** The collection that holds the entry at a path, ready to be edited. */
function ownerOf(document: Document, path: Path): Collection {
  const parent = touch(document, path.slice(0, -1)).value as Collection;
  own(parent, path.at(-1) ?? '');
  return parent;
}

function touch(document: Document, path: Path): Entry {
  document.edited = true;
  return reach(document.root, path);
}
