// Aliases and merges are copied out as they are read, so that no edit can show in a second place.
import { aliasesExplode, MAX_DEPTH, TOO_DEEP } from '../limits.ts';
import type { Entry, Node, Source } from '../tree.ts';
import { echoOf } from '../value.ts';

/** A long string costs its readers as much as one node for each of this many characters. */
const CHARACTERS_PER_NODE = 64;

export class Anchors {
  /** Undefined while the anchored node is still being read. */
  private readonly byName = new Map<string, { node?: Node }>();
  private written = 0;
  private copied = 0;

  constructor(private readonly source: Source) {}

  /** Called as a node starts. The function it gives takes the finished node. */
  begin(name: string | undefined): (node: Node) => void {
    const slot: { node?: Node } = {};
    if (name !== undefined) this.byName.set(name, slot);
    return (node) => {
      slot.node = node;
      this.written += weightOf(node);
    };
  }

  resolve(name: string, offset: number, depth: number): { value: Node; anchor: Node } {
    const anchor = this.byName.get(name)?.node;
    if (!anchor)
      this.source.fail(offset, 'broken YAML: a value starts with "*", but no anchor of that name is before it');
    this.written++;
    this.weigh(anchor, offset, depth);
    return { value: echoOf(anchor), anchor };
  }

  private weigh(node: Node, offset: number, depth: number): void {
    this.copied += weightOf(node);
    if (aliasesExplode(this.written, this.copied))
      this.source.fail(offset, 'aliases expand to far more than the document');
    if (node.type === 'scalar') return;
    if (depth >= MAX_DEPTH) this.source.fail(offset, TOO_DEEP);
    for (const [, entry] of node.children()) this.weigh(entry.value, offset, depth + 1);
  }
}

function weightOf(node: Node): number {
  return node.type === 'scalar' ? 1 + node.spelling.length / CHARACTERS_PER_NODE : 1;
}

/** A `<<` entry and what it supplies. In Go a merge overrides the keys before it, and the first of several maps wins. */
export function withInherited(merge: Entry, source: Source): Entry[] {
  merge.role = 'merge';
  const maps = merge.value.type === 'list' ? merge.value.items.map((item) => item.value).reverse() : [merge.value];
  const inherited = maps.flatMap((map) => {
    if (map.type !== 'map') source.fail(merge.place?.start ?? 0, 'broken YAML: "<<" takes a map or a list of maps');
    return [...map.fields].map(([key, entry]): Entry => ({ key, value: echoOf(entry.value), role: 'inherited' }));
  });
  return [merge, ...inherited];
}
