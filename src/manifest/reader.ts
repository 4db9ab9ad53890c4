import { Failure } from '../findings/failure.ts';
import type { ObjectId, Subject } from '../findings/finding.ts';
import { EACH, formatPath, type Path } from '../findings/path.ts';
import type { ObjectView } from '../kubernetes/group-kind.ts';
import type { Document } from '../yaml/document.ts';
import { primitiveOf, textOf } from '../yaml/scalar.ts';
import { entryAt, nodeAt, type Collection, type Node } from '../yaml/tree.ts';
import { isNull, valueOf, type Value } from '../yaml/value.ts';
import { RERENDER } from './templates.ts';

/** Called for each key or item on a walk, with the value if that is a string. Returning false skips what is below. */
export type Visitor = (path: Path, text: string | undefined) => boolean;

/** Reads one Kubernetes object. Paths start at the object, also where that is an item of a List. */
export abstract class Reader implements Subject, ObjectView {
  abstract readonly id: ObjectId;
  abstract readonly groupKind: string;
  /** What findings about it name. It is the same for every view of one object. */
  abstract readonly subject: Subject;

  constructor(
    readonly document: Document,
    /** Where the object is in its document. */
    readonly base: Path,
    readonly source: string | undefined,
  ) {}

  protected node(path: Path): Node | undefined {
    const object = nodeAt(this.document.root, this.base);
    return object && nodeAt(object, path);
  }

  /** The data at a path, as Kubernetes reads it. It reads the whole slice, so ask for no more than is needed. */
  get(path: Path): Value | undefined {
    const node = this.node(path);
    if (node && node.type !== 'scalar') this.assertExact(path);
    return node && valueOf(node);
  }

  /** Whether there is a value, and not null. */
  has(path: Path): boolean {
    const node = this.node(path);
    return node !== undefined && !isNull(node);
  }

  typeAt(path: Path): 'map' | 'list' | 'scalar' | undefined {
    return this.has(path) ? this.node(path)?.type : undefined;
  }

  /** The string at a path; undefined for anything else. */
  string(path: Path): string | undefined {
    const node = this.node(path);
    const value = node?.type === 'scalar' ? primitiveOf(node) : undefined;
    return typeof value === 'string' ? value : undefined;
  }

  annotation(key: string): string | undefined {
    return this.string(['metadata', 'annotations', key]);
  }

  /** The characters of a scalar that is not null, whatever Go takes it for: `0755`, `yes`. */
  text(path: Path): string | undefined {
    const node = this.node(path);
    return node?.type === 'scalar' && !isNull(node) ? (this.string(path) ?? textOf(node)) : undefined;
  }

  /** The keys of a map; none where it is absent or null. */
  keys(path: Path): string[] {
    return [...(this.collection(path, 'map')?.fields.keys() ?? [])];
  }

  /** The paths of a list's items; none where it is absent or null. */
  items(path: Path): Path[] {
    return this.collection(path, 'list')?.items.map((_, index) => [...path, index]) ?? [];
  }

  /** The strings in a list. */
  strings(path: Path): string[] {
    return this.items(path).flatMap((item) => this.string(item) ?? []);
  }

  /** The paths that fit a pattern and have a value. */
  find(pattern: Path): Path[] {
    let paths: Path[] = [[]];
    for (const step of pattern) paths = paths.flatMap((path) => (step === EACH ? this.items(path) : [[...path, step]]));
    return paths.filter((path) => this.has(path));
  }

  /** Visits the object in order, passing over every slice that holds none of the words. */
  walk(words: readonly string[], visit: Visitor): void {
    const descend = (node: Node | undefined, path: Path): void => {
      if (!node || node.type === 'scalar') return;
      for (const [step, entry] of node.children()) {
        if (!this.document.mayMention(entry, words)) continue;
        const value = entry.value.type === 'scalar' ? primitiveOf(entry.value) : undefined;
        const below = [...path, step];
        if (visit(below, typeof value === 'string' ? value : undefined)) descend(entry.value, below);
      }
    };
    descend(this.node([]), []);
  }

  /** The template and line, for an error. */
  location(path: Path = []): string | undefined {
    const full = [...this.base, ...path];
    const root = this.document.root as Collection;
    const places = full.map((_, depth) => entryAt(root, full.slice(0, depth + 1))?.place);
    return this.document.site((places.findLast(Boolean) ?? root.entries[0]?.place)?.start ?? 0).location;
  }

  fail(path: Path, message: string, remedy: string = RERENDER): never {
    throw new Failure(message, remedy, { subject: this.subject, path, location: this.location(path) });
  }

  protected collection(path: Path, type: 'map' | 'list'): Collection | undefined {
    const node = this.node(path);
    if (!node || isNull(node)) return undefined;
    if (node.type === type) return node;
    const remedy = type === 'list' ? 'Start each item with "- ".' : 'Write it as "key: value" lines.';
    return this.fail(path, `${formatPath(path)} is a ${node.type}, not a ${type}`, remedy);
  }

  private assertExact(path: Path): void {
    const place = entryAt(this.document.root, [...this.base, ...path])?.place;
    this.document.assertExact(place?.start, place?.end);
  }
}
