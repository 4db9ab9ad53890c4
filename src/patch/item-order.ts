// The order of a merged list. It matters: init containers run in it, and a variable sees only those before it.
import { isObject, sortBy } from 'lodash-es';
import type { Path } from '../findings/path.ts';
import type { Schema } from '../kubernetes/schemas/index.ts';
import { isFields, type Value } from '../yaml/value.ts';
import { itemKeysOf, keyText } from './item-keys.ts';

/** An item of a list that is being merged. */
export interface Slot {
  value: Value | undefined;
  /** What the object had here. Undefined for a new item. */
  readonly old: Value | undefined;
  /** Where it stood in the object. A new item is past the end. */
  readonly index: number;
}

/** `$$` is an escaped dollar sign. */
const REFERENCE = /\$\$|\$\(([^)]*)\)/g;

/**
 * Keeps the order of the object's items and that of the patch's, as `kubectl patch` does. A new item follows the one
 * before it in the patch, or comes first.
 */
export function inBothOrders(slots: readonly Slot[], named: ReadonlySet<Slot>): Slot[] {
  const others = slots.filter((slot) => !named.has(slot)).reverse();
  const ordered: Slot[] = [];
  for (const slot of named) {
    while (slot.old !== undefined && (others.at(-1)?.index ?? Infinity) < slot.index)
      ordered.push(...others.splice(-1));
    ordered.push(slot);
  }
  return [...ordered, ...others.reverse()];
}

/** Puts each variable after those that it names as `$(NAME)`, unless the chart itself had it before them. */
export function afterReferences(variables: readonly Slot[]): Slot[] {
  const byName = new Map(variables.toReversed().map((slot) => [keyText(slot.value, 'name'), slot]));
  const needs = (slot: Slot): Slot[] => {
    const text = keyText(slot.value, 'value') ?? '';
    const isChartsOwn = text === keyText(slot.old, 'value');
    return [...text.matchAll(REFERENCE)]
      .flatMap(([, name]) => (name === undefined ? [] : (byName.get(name) ?? [])))
      .filter((other) => other !== slot && (!isChartsOwn || other.old === undefined || other.index < slot.index));
  };
  const placed = new Set<Slot>();
  const waiting = new Map<Slot, Slot[]>();
  for (const first of variables) {
    const queue = [first];
    for (const slot of queue) {
      const missing = needs(slot).find((other) => !placed.has(other));
      if (missing) waiting.set(missing, [...(waiting.get(missing) ?? []), slot]);
      else queue.push(...(waiting.get(slot) ?? []));
      if (!missing) placed.add(slot);
    }
  }
  // Variables that name each other have no right order.
  return placed.size === variables.length ? [...placed] : [...variables];
}

/**
 * The value with the items of each merged list in the order that they have in the model. An item that the model lacks
 * stays where it is, and so does all at a path that `isSettled` accepts.
 */
export function arrangedLike(
  value: Value,
  model: Value | undefined,
  schema: Schema | undefined,
  isSettled: (path: Path) => boolean = () => false,
  path: Path = [],
): Value {
  if (!schema || !isObject(value) || !isObject(model) || isSettled(path)) return value;
  const below = (child: Value, twin: Value | undefined, step: string | number): Value =>
    arrangedLike(child, twin, schema.child(step), isSettled, [...path, step]);
  if (isFields(value) && isFields(model))
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, below(child, model[key], key)]));
  const key = itemKeysOf(schema)?.key;
  if (!Array.isArray(value) || !Array.isArray(model) || key === undefined) return value;
  const ranks = new Map(namesOf(model, key).map((name, rank) => [name, rank]));
  const items = namesOf(value, key).map((name, index) => {
    const rank = ranks.get(name);
    return { rank, item: below(value[index] ?? null, rank === undefined ? undefined : model[rank], index) };
  });
  const known = items.filter(({ rank }) => rank !== undefined);
  const sorted = sortBy(known, 'rank').reverse();
  return items.map((each) => (each.rank === undefined ? each : (sorted.pop() ?? each)).item);
}

/** Items with one key are told apart by counting. */
function namesOf(list: readonly Value[], key: string): string[] {
  const counts = new Map<string | undefined, number>();
  return list.map((item) => {
    const name = keyText(item, key);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${counts.get(name)} ${name}`;
  });
}
