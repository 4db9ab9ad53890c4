// Kubernetes' strategic merge. It changes neither the object nor the patch.
import { groupBy, isEqual, sortBy, uniqBy } from 'lodash-es';
import type { Path } from '../findings/path.ts';
import { builtInDefinition, type Schema } from '../kubernetes/schemas/index.ts';
import { isFields, type Fields, type Value } from '../yaml/value.ts';
import { DELETE_FROM_LIST, isAboutList, isDirective, RETAIN_KEYS, SET_ORDER, strategyOf } from './directives.ts';
import { PatchFault } from './fault.ts';
import { itemKeysOf, keyText, meant, mergesItems, type ItemKeys } from './item-keys.ts';
import { afterReferences, inBothOrders, type Slot } from './item-order.ts';
import { typeName } from './words.ts';

/** One place, in the object and in the patch. The two paths differ in their indexes. */
export interface MergeSpot {
  readonly schema: Schema | undefined;
  readonly inObject: Path;
  readonly inPatch: Path;
}

/** Decides whether a number or boolean of the patch is meant as text, which only the two YAML sources can tell. */
export type ScalarRule = (value: Value, old: Value | undefined, spot: MergeSpot) => Value;

export interface Rules {
  readonly scalar: ScalarRule;
  /** For kustomize's order of a list: the items that the patch names come first. */
  readonly namedFirst?: true;
}

interface Site extends MergeSpot {
  readonly rules: Rules;
}

const CONTAINER_LIST = /^(?:containers|initContainers|ephemeralContainers)$/;
const EVERY = '*';

/** Undefined where the patch deletes the object. */
export function strategicMerge(
  object: Fields,
  patch: Fields,
  schema: Schema | undefined,
  rules: Rules,
): Fields | undefined {
  return mergeMap(object, patch, { schema, inObject: [], inPatch: [], rules });
}

function below(site: Site, step: string | number, inPatch: string | number = step): Site {
  const { schema, inObject, rules } = site;
  return { schema: schema?.child(step), inObject: [...inObject, step], inPatch: [...site.inPatch, inPatch], rules };
}

function refuse(site: Site, problem: string, remedy: string): never {
  throw new PatchFault(problem, remedy, site.inPatch, site.inObject);
}

function merge(old: Value | undefined, patch: Value, site: Site): Value | undefined {
  if (patch === null) return undefined;
  const present = old ?? undefined;
  const isClash = present !== undefined && (typeof present === 'object' || typeof patch === 'object');
  if (isClash && typeName(present) !== typeName(patch) && strategyOf(patch) === 'merge') {
    const problem = `the patch has ${typeName(patch)} where the object has ${typeName(present)}`;
    refuse(site, problem, 'Correct the patch, or change the type with a JSON Patch "replace".');
  }
  if (present === undefined && isOnlyForEvery(patch, site.inPatch.at(-1))) return old;
  if (Array.isArray(patch)) return mergeList(Array.isArray(old) ? old : [], patch, site);
  return isFields(patch) ? mergeMap(isFields(old) ? old : {}, patch, site) : site.rules.scalar(patch, old, site);
}

/** A patch for every container makes no list of containers, nor the maps above one, where there is none. */
function isOnlyForEvery(patch: Value, key: string | number | undefined): boolean {
  if (Array.isArray(patch)) return patch.length > 0 && patch.every((item) => isForEvery(item, key));
  const entries = isFields(patch) ? Object.entries(patch) : [];
  return entries.length > 0 && entries.every(([name, value]) => isOnlyForEvery(value, name));
}

function isForEvery(item: Value, list: string | number | undefined): boolean {
  return isFields(item) && item.name === EVERY && CONTAINER_LIST.test(String(list));
}

function mergeMap(old: Fields, patch: Fields, site: Site): Fields | undefined {
  const strategy = strategyOf(patch);
  if (strategy === 'delete') return undefined;
  const retained = patch[RETAIN_KEYS] as Value[] | undefined;
  const kept = strategy === 'replace' ? [] : Object.entries(old).filter(([key]) => retained?.includes(key) ?? true);
  const fields = new Map(kept);
  const entries = Object.entries(patch);
  for (const [key, value] of entries.filter(([name]) => !isDirective(name))) {
    const merged = merge(fields.get(key), value, below(site, key));
    if (merged === undefined) fields.delete(key);
    else fields.set(key, merged);
  }
  for (const [directive, items] of entries.filter(([name]) => isDirective(name))) {
    const key = directive.slice(directive.indexOf('/') + 1);
    const list = fields.get(key);
    if (!Array.isArray(list) || !Array.isArray(items)) continue;
    if (directive.startsWith(DELETE_FROM_LIST))
      fields.set(
        key,
        list.filter((item) => !items.some((unwanted) => isEqual(unwanted, item))),
      );
    if (directive.startsWith(SET_ORDER)) fields.set(key, inOrder(list, items, site.schema?.child(key)?.patchMergeKey));
  }
  return Object.fromEntries(fields);
}

/** The items that `order` names change places with each other. The rest stay where they are. */
function inOrder(list: readonly Value[], order: readonly Value[], key = 'name'): Value[] {
  const nameOf = (item: Value): Value => keyText(item, key) ?? item;
  const ranks = new Map(order.map((item, rank) => [nameOf(item), rank]));
  const named = list.filter((item) => ranks.has(nameOf(item)));
  const sorted = sortBy(named, (item) => ranks.get(nameOf(item))).reverse();
  return list.map((item) => (ranks.has(nameOf(item)) ? (sorted.pop() ?? item) : item));
}

function mergeList(list: readonly Value[], patch: readonly Value[], site: Site): Value[] | undefined {
  const strategy = strategyOf(patch.find(isAboutList) ?? null);
  if (strategy === 'delete') return undefined;
  const old = strategy === 'replace' ? [] : list;
  const items = [...patch.entries()].filter(([, item]) => !isAboutList(item));
  // A custom resource's containers would otherwise be replaced by one that is named "*".
  const hasEvery = items.some(([, item]) => isForEvery(item, site.inPatch.at(-1)));
  const schema = site.schema ?? (hasEvery ? builtInDefinition('core.v1.PodSpec')?.child('containers') : undefined);
  const keys = itemKeysOf(schema);
  if (keys) return mergeByKey(old, items, keys, { ...site, schema });
  const written = items.map(([index, item]) => asWritten(item, below(site, list.length, index)));
  if (mergesItems(schema)) return mergeScalars(old, written);
  return patch.some((item) => isAboutList(item) && strategyOf(item) === 'merge') ? refuseUnkeyed(site) : written;
}

function mergeScalars(old: readonly Value[], written: readonly Value[]): Value[] {
  const slots = uniqBy(slotsOf(old), 'value');
  const byValue = new Map(slots.map((slot) => [slot.value, slot]));
  const named = [...new Set(written)].map(
    (value) => byValue.get(value) ?? { value, old: undefined, index: old.length },
  );
  return valuesOf(inBothOrders(slots, new Set(named)));
}

function slotsOf(list: readonly Value[]): Slot[] {
  return list.map((value, index) => ({ value, old: value, index }));
}

function valuesOf(slots: readonly Slot[]): Value[] {
  return slots.flatMap(({ value }) => (value === undefined ? [] : [value]));
}

/** A part of a list that is replaced whole. It is data, nulls included. */
function asWritten(value: Value, site: Site): Value {
  if (Array.isArray(value))
    return value.flatMap((item, index) => (isSpentDirective(item) ? [] : [asWritten(item, below(site, index))]));
  if (!isFields(value)) return value === null ? null : site.rules.scalar(value, undefined, site);
  if (Object.keys(value).some(isDirective) && strategyOf(value) !== 'replace') refuseUnkeyed(site);
  const data = Object.entries(value).filter(([key]) => !isDirective(key));
  return Object.fromEntries(data.map(([key, each]) => [key, asWritten(each, below(site, key))]));
}

function isSpentDirective(item: Value): boolean {
  return isAboutList(item) && strategyOf(item) === 'replace';
}

function refuseUnkeyed(site: Site): never {
  const remedy = 'Write the whole list as you want it, or change one item with a JSON Patch.';
  return refuse(site, 'the patch has a directive in a list that has no merge key, and is replaced whole', remedy);
}

function mergeByKey(old: readonly Value[], items: readonly [number, Value][], keys: ItemKeys, site: Site): Value[] {
  const slots = slotsOf(old);
  const keyed = slots.filter(({ value }) => keyText(value, keys.key) !== undefined);
  const byKey = new Map(Object.entries(groupBy(keyed, ({ value }) => keyText(value, keys.key))));
  const named = new Set<Slot>();
  const mergeInto = (slot: Slot, item: Fields, index: number): void => {
    slot.value = mergeMap(isFields(slot.value) ? slot.value : {}, item, below(site, slot.index, index));
  };
  for (const [index, item] of items) {
    const name = keyText(item, keys.key);
    if (name === undefined || !isFields(item))
      return refuse(
        below(site, old.length, index),
        `an item of the patch has no ${keys.key}`,
        `This list is merged by ${keys.key}, so give each item one.`,
      );
    if (isForEvery(item, site.inPatch.at(-1))) {
      for (const slot of new Set([...slots, ...named]))
        if (isFields(slot.value)) mergeInto(slot, { ...item, name: slot.value.name ?? null }, index);
      continue;
    }
    const sameKey = byKey.get(name) ?? [];
    const found = meant(sameKey, item, keys);
    if (found.length === 0) {
      found.push({ value: undefined, old: undefined, index: old.length });
      byKey.set(name, [...sameKey, ...found]);
    }
    for (const slot of found) {
      mergeInto(slot, item, index);
      named.add(slot);
    }
  }
  if (!site.rules.namedFirst) {
    const isKept = ({ value }: Slot): boolean => value !== undefined;
    const ordered = inBothOrders(slots.filter(isKept), new Set([...named].filter(isKept)));
    return valuesOf(site.inPatch.at(-1) === 'env' ? afterReferences(ordered) : ordered);
  }
  // kustomize puts the patch's items first. Where a second key is in use, it does so only with the new ones.
  const all = [...old, ...items.map(([, item]) => item)];
  const keepsPlaces = keys.others.some((key) => all.some((item) => keyText(item, key) !== undefined));
  const first = [...named].filter(({ index }) => !keepsPlaces || index === old.length);
  return valuesOf([...new Set([...first, ...slots])]);
}
