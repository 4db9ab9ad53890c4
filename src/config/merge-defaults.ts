// How the pod defaults of one layer lie on those of another.
import { isEmpty } from 'lodash-es';
import { Failure } from '../findings/failure.ts';
import { itemIdentityOf, INDIVISIBLE, PROBES } from '../kubernetes/pod-lists.ts';
import { readData } from '../yaml/data.ts';
import { isFields, type Fields, type Value } from '../yaml/value.ts';

/** Undefined for a text that is not one YAML map, which the reader of the defaults then refuses. */
export function defaultsOf(value: Value): Fields | undefined {
  try {
    const documents = typeof value === 'string' ? readData(Buffer.from(value), '') : [value];
    const [only, second] = documents.filter((document) => document !== null);
    return isFields(only) && second === undefined ? only : undefined;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

function isWhole(key: string): boolean {
  return INDIVISIBLE.has(key) || PROBES.includes(key);
}

function fieldsOf(value: Value | undefined): Fields {
  return isFields(value) ? value : {};
}

/** Maps merge by key, and a null takes its key out. */
export function mergeDefaults(lower: Fields, upper: Fields, listsAddUp: boolean): Fields {
  const merged = new Map(Object.entries(lower));
  for (const [key, value] of Object.entries(upper)) {
    const below = isWhole(key) ? undefined : merged.get(key);
    if (value === null) merged.delete(key);
    else if (isFields(value)) {
      const inner = mergeDefaults(fieldsOf(below), value, listsAddUp);
      const onlyRemoves = isEmpty(inner) && !isEmpty(value) && below === undefined;
      if (!onlyRemoves) merged.set(key, inner);
    } else
      merged.set(key, listsAddUp && Array.isArray(value) && Array.isArray(below) ? addUp(key, below, value) : value);
  }
  return Object.fromEntries(merged);
}

/** Two entries for one container merge. Any other entry, such as a variable or a volume, replaces its like. */
function addUp(list: string, lower: readonly Value[], upper: readonly Value[]): Value[] {
  const likeIn = (items: readonly Value[], item: Value): Value | undefined =>
    items.find((each) => itemIdentityOf(list, each) === itemIdentityOf(list, item));
  const kept = lower.map((item) => {
    const over = likeIn(upper, item);
    return /ontainers$/.test(list) && isFields(over) ? mergeDefaults(fieldsOf(item), over, true) : (over ?? item);
  });
  return [...kept, ...upper.filter((item) => likeIn(lower, item) === undefined)];
}

/** `upper`, with a null for each key of `lower` that `result` lacks, so that over `lower` it gives `result`. */
export function withRemovals(upper: Fields, lower: Fields, result: Fields): Fields {
  const removals = Object.entries(lower).flatMap(([key, below]): [string, Value][] => {
    const kept = result[key];
    if (kept === undefined) return [[key, null]];
    if (isWhole(key) || !isFields(below) || !isFields(kept)) return [];
    const inner = withRemovals(fieldsOf(upper[key]), below, kept);
    return isEmpty(inner) ? [] : [[key, inner]];
  });
  return { ...upper, ...Object.fromEntries(removals) };
}
