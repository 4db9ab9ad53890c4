// How the layers that give one option combine.
import type { Fields } from '../yaml/value.ts';
import { isRemoval, optionKeyOf } from './keys.ts';
import type { Item, Layer } from './layer.ts';
import { defaultsOf, mergeDefaults } from './merge-defaults.ts';
import { OPTION_TABLE, type OptionName, type OptionRow } from './schema.ts';

/** What one layer gives for the option. */
export interface Share {
  readonly layer: Layer;
  readonly items: readonly Item[];
}

/** `shares` come lowest first. */
export function merge(name: OptionName, shares: readonly Share[]): readonly Item[] {
  const { isMap, many }: OptionRow = OPTION_TABLE[name];
  const all = shares.flatMap(({ items }) => items);
  if (isMap) return byKey(name, all);
  if (name === 'pod-defaults') return podDefaults(all);
  // A program's arguments are one command line.
  const addsUp = many && name !== 'then-arg';
  return shares.reduce<readonly Item[]>((lower, { layer, items }) => {
    if (!addsUp || !layer.isConfig) return items;
    const named = new Set(lower.map(({ given }) => given));
    return [...lower, ...items.filter(({ given }) => !named.has(given))];
  }, []);
}

/** Two values for a key in one layer both stay, for the option's reader to refuse. */
function byKey(name: OptionName, items: readonly Item[]): Item[] {
  const kept = new Map<string, Item[]>();
  for (const item of items) {
    const key = optionKeyOf(name, item.value);
    const twins = (kept.get(key) ?? []).filter(({ layer }) => layer === item.layer);
    if (isRemoval(item.value)) kept.delete(key);
    else kept.set(key, [...twins, item]);
  }
  return [...kept.values()].flat();
}

function podDefaults(items: readonly Item[]): Item[] {
  let merged: Fields = {};
  for (const item of items) {
    const defaults = defaultsOf(item.value);
    if (!defaults) return [item];
    merged = mergeDefaults(merged, defaults, item.layer.isConfig ?? false);
  }
  return items.slice(-1).map((item) => ({ ...item, value: merged, given: merged }));
}
