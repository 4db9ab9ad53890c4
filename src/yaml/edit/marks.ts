// The marks that every edit leaves on the tree.
import type { Path } from '../../findings/path.ts';
import { scalarOf } from '../scalar.ts';
import { Collection, type Entry, type Node } from '../tree.ts';

export function replace(entry: Entry, node: Node): void {
  entry.value = node;
  entry.change = 'replaced';
}

/** The entry at a path, made if need be, with every entry on the way marked as touched. */
export function reach(root: Node, path: Path): Entry {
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
export function own(parent: Collection, step: string | number): Entry | undefined {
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
