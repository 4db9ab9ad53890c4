// Visits the maps of an object, each with its schema.
import type { Path } from '../../findings/path.ts';
import { builtInDefinition, type Schema } from '../../kubernetes/schemas/index.ts';
import { HOLDS_JSON_SCHEMA } from '../../kubernetes/schemas/validation.ts';
import type { Reader } from '../../manifest/reader.ts';
import { nodeAt, type Collection, type Node } from '../../yaml/tree.ts';

export interface TypedMap {
  readonly map: Collection;
  readonly schema: Schema;
  readonly path: Path;
  /** Whether it lies in a list that a server-side apply replaces whole, since its items have no keys. */
  readonly isInAtomicList: boolean;
}

/** Outer maps come first. Nothing is read below a path for which `skips` is true. */
export function typedMapsIn(object: Reader, schema: Schema, skips?: (path: Path) => boolean): TypedMap[] {
  const found: TypedMap[] = [];
  const visit = (node: Node, declared: Schema, path: Path, isInAtomicList: boolean): void => {
    if (node.type === 'scalar' || skips?.(path)) return;
    const isJsonSchema = declared.type === undefined && HOLDS_JSON_SCHEMA.has(declared.name ?? '');
    const own = (isJsonSchema && builtInDefinition('apiextensions.v1.JSONSchemaProps')) || declared;
    if (node.type === 'map') found.push({ map: node, schema: own, path, isInAtomicList });
    const isAtomic = isInAtomicList || (node.type === 'list' && !own.listMapKeys);
    for (const [step, entry] of node.children()) {
      const below = isJsonSchema && node.type === 'list' ? own : own.child(step);
      if (below) visit(entry.value, below, [...path, step], isAtomic);
    }
  };
  const root = nodeAt(object.document.root, object.base);
  if (root) visit(root, schema, [], false);
  return found;
}
