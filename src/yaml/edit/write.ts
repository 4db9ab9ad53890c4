// Text for nodes that have no place in the source. It holds no block scalar, so no line after it can join a value.
import { doubleQuote } from '../go-scalars.ts';
import { primitiveOf, scalarOf } from '../scalar.ts';
import type { Collection, Node, Scalar } from '../tree.ts';
import { nodeOf, type Value } from '../value.ts';

export function isOneLine(node: Node): boolean {
  return node.type === 'scalar' || (node.type === 'map' ? node.fields.size : node.items.length) === 0;
}

export function writeKey(key: string, json: boolean): string {
  return json ? doubleQuote(key) : scalarOf(key).spelling;
}

function writeScalar(scalar: Scalar, json: boolean): string {
  const value = primitiveOf(scalar);
  if (typeof value === 'string')
    return json || scalar.style === 'double' ? doubleQuote(value) : scalarOf(value).spelling;
  const asSpelt = !json && scalar.style === 'plain' && scalar.tag === undefined && scalar.spelling !== '';
  return asSpelt ? scalar.spelling : String(value);
}

/** One line in flow style, or JSON. */
export function writeFlow(node: Node, json: boolean): string {
  if (node.type === 'scalar') return writeScalar(node, json);
  const entries = [...node.children()].map(([step, entry]) => writeFlowEntry(step, entry.value, json)).join(', ');
  return node.type === 'map' ? `{${entries}}` : `[${entries}]`;
}

/** `step` is a key, or any number for a list item. */
export function writeFlowEntry(step: string | number, node: Node, json: boolean): string {
  return (typeof step === 'string' ? `${writeKey(step, json)}: ` : '') + writeFlow(node, json);
}

/** Lines in block style, indented to this column. */
export function writeBlock(collection: Collection, column: number): string[] {
  return [...collection.children()].flatMap(([step, entry]) => writeBlockEntry(step, entry.value, column));
}

export function writeBlockEntry(step: string | number, node: Node, column: number): string[] {
  const lead = ' '.repeat(column) + (typeof step === 'string' ? `${writeKey(step, false)}:` : '-');
  if (node.type === 'scalar' || isOneLine(node)) return [`${lead} ${writeFlow(node, false)}`];
  const lines = writeBlock(node, column + 2);
  if (typeof step === 'string') return [lead, ...lines];
  return lines.map((line, index) => (index === 0 ? lead + line.slice(lead.length) : line));
}

/** A whole YAML document. */
export function toYaml(value: Value): string {
  const node = nodeOf(value);
  return `${node.type === 'scalar' || isOneLine(node) ? writeFlow(node, false) : writeBlock(node, 0).join('\n')}\n`;
}

/** JSON that keeps 64-bit integers whole, and that Go's YAML reader takes as well. */
export function toJson(value: Value): string {
  return writeFlow(nodeOf(value), true);
}
