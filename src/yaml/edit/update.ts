// Brings a node to a wanted value by the fewest marks, so that all else keeps its bytes.
import type { Document } from '../document.ts';
import { readableScalarOf } from '../scalar.ts';
import type { Collection, Entry } from '../tree.ts';
import { isFields, nodeOf, readsAs, valueOf, type Fields, type Value } from '../value.ts';
import { Carrier } from './carry.ts';
import { own, replace } from './marks.ts';
import { itemsInOrder, matchItems } from './match-items.ts';
import { restate } from './respell.ts';

/** Whether anything differed. */
export function update(document: Document, entry: Entry, wanted: Value): boolean {
  const node = entry.value;
  let changed = true;
  if (node.type === 'map' && isFields(wanted)) changed = updateMap(document, node, wanted);
  else if (node.type === 'list' && Array.isArray(wanted)) changed = updateList(document, node, wanted);
  else if (readsAs(node, wanted)) changed = false;
  else if (typeof wanted !== 'string' || !restate(entry, wanted)) replace(entry, nodeOf(wanted, readableScalarOf));
  if (changed) entry.touched = true;
  return changed;
}

function newEntry(key: string, value: Value): Entry {
  return { key, value: nodeOf(value, readableScalarOf), touched: true };
}

function updateMap(document: Document, map: Collection, wanted: Fields): boolean {
  let changed = false;
  for (const [key, value] of Object.entries(wanted)) {
    const entry = map.child(key);
    if (entry && !update(document, entry, value)) continue;
    if (entry) own(map, key);
    else map.add(newEntry(key, value));
    changed = true;
  }
  const unwanted = [...map.fields].filter(([key]) => !Object.hasOwn(wanted, key));
  for (const [key, entry] of unwanted) map.remove(own(map, key) ?? entry);
  return changed || unwanted.length > 0;
}

function updateList(document: Document, list: Collection, wanted: readonly Value[]): boolean {
  const { items } = list;
  const isSame = (item: Entry | undefined, value: Value | undefined): boolean => !!item && readsAs(item.value, value);
  const shorter = Math.min(items.length, wanted.length);
  let [head, tail] = [0, 0];
  while (head < shorter && isSame(items[head], wanted[head])) head++;
  while (head + tail < shorter && isSame(items.at(-1 - tail), wanted.at(-1 - tail))) tail++;
  const [old, values] = [items.slice(head, items.length - tail), wanted.slice(head, wanted.length - tail)];
  if (old.length === 0 && values.length === 0) return false;

  const oldValues = old.map((item) => valueOf(item.value));
  const sources = matchItems(oldValues, values);
  const unmoved = itemsInOrder(sources);
  const carrier = new Carrier(document, list);
  const middle = values.map((value, index) => {
    const source = sources[index] ?? -1;
    const item = old[source];
    if (!item) return newEntry('', value);
    const entry = unmoved.has(source) ? item : { ...carrier.copy(item), touched: true };
    if (entry !== item) carrier.vacate(item);
    update(document, entry, value);
    return entry;
  });
  arrange(list, [...items.slice(0, head), ...middle, ...items.slice(items.length - tail)]);
  return true;
}

/** Makes these the list's items. Those that it has already are in their old order. */
function arrange(list: Collection, items: readonly Entry[]): void {
  const [before, after] = [new Set(list.entries), new Set(items)];
  const entries: Entry[] = [];
  let next = 0;
  for (const entry of list.entries) {
    if (!after.has(entry)) entry.change = 'removed';
    else for (let item = items[next++]; item && !before.has(item); item = items[next++]) entries.push(item);
    entries.push(entry);
  }
  list.loaded = entries.concat(items.slice(next));
  list.reindex();
}
