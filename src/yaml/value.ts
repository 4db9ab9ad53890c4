import type { Primitive } from './go-scalars.ts';
import { primitiveOf, scalarOf } from './scalar.ts';
import { Collection, type Entry, type Node, type Scalar } from './tree.ts';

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

/** Whether the node reads as the value. The order of keys does not count. */
export function readsAs(node: Node, value: Value | undefined): boolean {
  if (node.type === 'scalar') {
    const primitive = primitiveOf(node);
    return primitive === value || Object.is(primitive, value);
  }
  if (node.type === 'list') {
    const { items } = node;
    return (
      Array.isArray(value) && value.length === items.length && items.every((item, at) => readsAs(item.value, value[at]))
    );
  }
  if (!isFields(value) || Object.keys(value).length !== node.fields.size) return false;
  for (const [key, entry] of node.fields)
    if (!Object.hasOwn(value, key) || !readsAs(entry.value, value[key])) return false;
  return true;
}

export function nodeOf(value: Value, scalar: (value: Primitive) => Scalar = scalarOf): Node {
  const convert = (child: Value): Node => nodeOf(child, scalar);
  if (Array.isArray(value)) return made('list', [...value.entries()], convert);
  return isFields(value) ? made('map', Object.entries(value), convert) : scalar(value);
}

/** What an alias of the node reads as: a copy with no place in the source. */
export function echoOf(node: Node): Node {
  if (node.type === 'scalar') return { ...node, isEcho: true };
  return made(node.type, [...node.children()], (entry) => echoOf(entry.value));
}

function made<T>(type: 'map' | 'list', pairs: [string | number, T][], convert: (from: T) => Node): Collection {
  const entries = pairs.map(([key, from]): Entry => ({ key: String(key), value: convert(from) }));
  return new Collection(type, 'made', entries);
}
