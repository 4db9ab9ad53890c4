// Edits mark the tree, so later reads see them at once. The text is spliced once, when the document is written.
import type { Path } from '../../findings/path.ts';
import { isPlainSafe } from '../go-scalars.ts';
import { primitiveOf, quoted, scalarOf, textOf } from '../scalar.ts';
import { Collection, type Entry, type Node, type Scalar } from '../tree.ts';
import { nodeOf, type Value } from '../value.ts';

/** A part of a string to replace: `from` stands at `index`. */
export interface Replacement {
  readonly index: number;
  readonly from: string;
  readonly to: string;
}

/** Sets a value, making the maps on the way that are absent or null. An index one past a list's end appends. */
export function setAt(root: Collection, path: Path, value: Value): void {
  const entry = reach(root, path);
  const old = entry.value;
  if (typeof value === 'string' && old.type === 'scalar' && (old.style === 'single' || old.style === 'double')) {
    const spelling = old.style === 'single' && isPlainSafe(value) ? `'${value}'` : quoted(value).spelling;
    if (respell(entry, { ...old, style: spelling.startsWith("'") ? 'single' : 'double', spelling }, value)) return;
  }
  replace(entry, nodeOf(value));
}

export function removeAt(root: Collection, path: Path): void {
  const parent = path.length > 1 ? reach(root, path.slice(0, -1)).value : root;
  const entry = parent.type === 'scalar' ? undefined : own(parent, path.at(-1) ?? '');
  if (entry && parent.type !== 'scalar') parent.remove(entry);
}

/** Gives an entry another key, which its map must not have, and leaves the bytes of its value alone. */
export function renameAt(root: Collection, path: Path, key: string): void {
  const entry = reach(root, path);
  const parent = path.length > 1 ? reach(root, path.slice(0, -1)).value : root;
  if (parent.type !== 'map') return;
  if (entry.shadows) parent.remove(entry.shadows);
  entry.key = key;
  entry.renamed = true;
  parent.reindex();
}

/** Replaces parts of a string where they stand, so its style, folding and escapes stay. The parts are in order. */
export function rewriteAt(root: Collection, path: Path, text: string, replacements: readonly Replacement[]): string {
  const entry = reach(root, path);
  const wanted = applyReplacements(text, replacements);
  const old = entry.value;
  if (old.type === 'scalar') {
    const spelling = applyReplacements(old.spelling, inSpelling(old, replacements));
    if (respell(entry, { ...old, spelling }, wanted)) return wanted;
  }
  replace(entry, scalarOf(wanted));
  return wanted;
}

function applyReplacements(text: string, replacements: readonly Replacement[]): string {
  let result = '';
  let done = 0;
  for (const { index, from, to } of replacements) {
    result += text.slice(done, index) + to;
    done = index + from.length;
  }
  return result + text.slice(done);
}

/** The nth occurrence in the text is taken to be the nth in the spelling; `respell` catches where escapes upset that. */
function inSpelling(scalar: Scalar, replacements: readonly Replacement[]): Replacement[] {
  const text = textOf(scalar);
  const bodyStart = scalar.style === 'block' ? scalar.spelling.indexOf('\n') : 0;
  const cursors = new Map<string, { inText: number; spelt: number }>();
  return replacements.map((replacement) => {
    const { from, index } = replacement;
    const cursor = cursors.get(from) ?? { inText: -1, spelt: bodyStart - 1 };
    cursors.set(from, cursor);
    do {
      cursor.inText = text.indexOf(from, cursor.inText + 1);
      cursor.spelt = scalar.spelling.indexOf(from, cursor.spelt + 1);
    } while (cursor.inText !== -1 && cursor.spelt !== -1 && cursor.inText < index);
    return { ...replacement, index: Math.max(cursor.spelt, 0) };
  });
}

/** Puts a new spelling in the old one's place, if it reads as the wanted string. */
function respell(entry: Entry, draft: Scalar, wanted: string): boolean {
  if (!draft.origin || entry.anchor || entry.change === 'replaced') return false;
  let readable = true;
  const probe = { ...draft.origin.source, fail: (): never => (readable = false) as never };
  const value = primitiveOf({ ...draft, decoded: undefined, origin: { ...draft.origin, source: probe } });
  if (!readable || value !== wanted) return false;
  entry.value = { ...draft, decoded: draft.tag ? undefined : wanted };
  entry.change = 'respelt';
  return true;
}

function replace(entry: Entry, node: Node): void {
  entry.value = node;
  entry.change = 'replaced';
}

/** The entry at a path, made if need be, with every entry on the way marked as touched. */
function reach(root: Collection, path: Path): Entry {
  let entry: Entry = { key: '', value: root };
  for (const step of path) {
    if (entry.value.type === 'scalar')
      replace(entry, new Collection(typeof step === 'string' ? 'map' : 'list', 'made', []));
    const parent = entry.value as Collection;
    let child = own(parent, step);
    if (!child) parent.add((child = { key: String(step), value: scalarOf(null) }));
    child.touched = true;
    entry = child;
  }
  return entry;
}

/** A child that is the collection's own. Where a merge supplies the key, the merge is written out first. */
function own(parent: Collection, step: string | number): Entry | undefined {
  const child = parent.child(step);
  let supplied = false;
  for (let entry = child; entry; entry = entry.shadows) supplied ||= entry.role === 'inherited';
  if (supplied) flattenMerges(parent);
  return child;
}

function flattenMerges(map: Collection): void {
  const { fields } = map;
  for (const entry of map.entries) {
    const winner = fields.get(entry.key);
    const lostToMerge = winner !== entry && (entry.role === 'inherited' || winner?.role === 'inherited');
    if (entry.role === 'merge' || lostToMerge) entry.change = 'removed';
  }
  for (const entry of map.entries) if (entry.role === 'inherited') entry.role = undefined;
  map.reindex();
}
