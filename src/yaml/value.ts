import type { Primitive } from './go-scalars.ts';
import { primitiveOf, scalarOf } from './scalar.ts';
import { Collection, type Entry, type Node } from './tree.ts';

/** Data as Kubernetes reads it. An integer too large for a number is a bigint. */
export type Value = Primitive | Value[] | Fields;
export interface Fields {
  [key: string]: Value;
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isNull(node: Node): boolean {
  return node.type === 'scalar' && primitiveOf(node) === null;
}

export function valueOf(node: Node): Value {
  if (node.type === 'scalar') return primitiveOf(node);
  if (node.type === 'list') return node.items.map((entry) => valueOf(entry.value));
  return Object.fromEntries([...node.fields].map(([key, entry]) => [key, valueOf(entry.value)]));
}

export function nodeOf(value: Value): Node {
  if (Array.isArray(value)) return made('list', [...value.entries()], nodeOf);
  return isFields(value) ? made('map', Object.entries(value), nodeOf) : scalarOf(value);
}

/** A copy with no place in the source. Scalars never change, so they are shared. */
export function copyOf(node: Node): Node {
  return node.type === 'scalar' ? node : made(node.type, [...node.children()], (entry) => copyOf(entry.value));
}

function made<T>(type: 'map' | 'list', pairs: [string | number, T][], convert: (from: T) => Node): Collection {
  const entries = pairs.map(([key, from]): Entry => ({ key: String(key), value: convert(from) }));
  return new Collection(type, 'made', entries);
}
