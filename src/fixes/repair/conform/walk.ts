// One walk of an object along its schema. It reads the tree's nodes itself, since paths would cost too much.
import type { Path } from '../../../findings/path.ts';
import { builtInDefinition } from '../../../kubernetes/schemas/index.ts';
import { Schema } from '../../../kubernetes/schemas/schema.ts';
import { HOLDS_JSON_SCHEMA, MEANINGFUL_WHEN_EMPTY } from '../../../kubernetes/schemas/validation.ts';
import { nodeAt, type Collection, type Entry, type Node } from '../../../yaml/tree.ts';
import { doubtsIn, overlaps, type DoubtedSpan } from './doubts.ts';
import { repairDuplicates } from './duplicates/index.ts';
import type { Undeclared } from './may-be-new.ts';
import { setOnlyValues, setValueOfEnum } from './only-values.ts';
import { removeFaulty, type Conforming } from './repairs.ts';
import { fitsType, repairType, typeOf } from './types.ts';
import { removeUndeclared } from './undeclared.ts';

const NULL_REMOVED = 'removed a null that the schema forbids';
const STRING = new Schema({ type: 'string' });

/** What holds for a node and for all below it. */
interface Region {
  /** As in SchemaSource. The metadata of a custom resource is not. */
  readonly isCustom: boolean;
  /** Server-side apply does not look into the `items` of a CRD's schema, so duplicates do no harm there. */
  readonly isOpaque: boolean;
  /** Whether a client-side upgrade merges lists here item by item, and does not replace them. */
  readonly isMerged: boolean;
  /** Within a CRD's schema, the only parts of the text that can hold a fault. */
  readonly doubts?: readonly DoubtedSpan[];
}

export function walkAlongSchema(conforming: Conforming): void {
  new Walk(conforming).run();
}

class Walk {
  /** Where the walk is. An item leaves its list only after all were visited, so each index is still the input's. */
  private readonly path: (string | number)[] = [];
  private readonly undeclared: Undeclared[] = [];
  /** Repairs that shift a list's items, innermost first. */
  private readonly ofLists: (() => void)[] = [];
  private jsonSchema: Schema | undefined;

  constructor(private readonly conforming: Conforming) {}

  run(): void {
    const { resource, source } = this.conforming;
    const { isCustom } = source;
    const root = nodeAt(resource.document.root, resource.base);
    if (root) this.visit(root, source.schema, undefined, { isCustom, isOpaque: false, isMerged: !isCustom });
    removeUndeclared(this.conforming, this.undeclared);
    for (const repair of this.ofLists) repair();
  }

  private visit(node: Node, schema: Schema, parent: Schema | undefined, region: Region): void {
    const type = typeOf(node);
    if (type === 'null') return this.visitNull(schema, region);
    if (!fitsType(type, schema) || (type === 'string' && schema.name === 'IntOrString'))
      return repairType(this.conforming.resource, [...this.path], type, schema);
    if (node.type === 'scalar') {
      if (region.isCustom && schema.onlyValue !== undefined)
        setValueOfEnum(this.conforming.resource, [...this.path], schema);
    } else if (schema.type === undefined && HOLDS_JSON_SCHEMA.has(schema.name ?? '')) {
      this.visitJsonSchemas(node, schema, { ...region, isOpaque: true });
    } else if (node.type === 'map') {
      this.visitMap(node, schema, parent, region);
    } else {
      this.visitList(node, schema, parent, region);
    }
  }

  private below(step: string | number, node: Node, schema: Schema, parent: Schema, region: Region): void {
    this.path.push(step);
    this.visit(node, schema, parent, region);
    this.path.pop();
  }

  /** A Go type takes null for any field. */
  private visitNull(schema: Schema, { isCustom }: Region): void {
    if (!isCustom || schema.nullable || typeof this.path.at(-1) === 'number') return;
    const repair = { fault: 'the schema allows no null here', done: 'removed the field', brief: NULL_REMOVED };
    removeFaulty(this.conforming.resource, [...this.path], repair);
  }

  private visitMap(map: Collection, schema: Schema, parent: Schema | undefined, region: Region): void {
    if (schema.name === 'JSONSchemaProps') this.jsonSchema = schema;
    const { properties, additionalProperties } = schema;
    const isResource = region.isCustom && (schema.isEmbeddedResource || this.path.length === 0);
    // A list hands the mark on to its items.
    const keepsAll = schema.preservesUnknownFields || (parent?.type === 'array' && parent.preservesUnknownFields);
    for (const [key, entry] of map.fields) {
      const { value, place } = entry;
      if (place && region.doubts && !overlaps(region.doubts, place)) continue;
      const ofResource = isResource ? fieldOfEveryResource(key, schema) : undefined;
      const field = properties?.get(key) ?? additionalProperties;
      if (ofResource) this.below(key, value, ofResource, schema, { ...region, isCustom: false });
      else if (field?.name === 'JSONSchemaProps' && !region.doubts) this.visitDoubts(entry, field, schema, region);
      else if (field) this.below(key, value, field, schema, region);
      else if (properties && !keepsAll) this.undeclared.push({ path: [...this.path, key], holder: schema.name });
    }
    if (schema.name !== undefined) setOnlyValues(this.conforming.resource, this.path, schema.name);
  }

  /** The text tells nothing of a value that was edited, or that is not written line by line. */
  private visitDoubts({ key, value, place, touched }: Entry, schema: Schema, parent: Schema, region: Region): void {
    const { body } = this.conforming.resource.document;
    const isInText = place && !touched && value.type === 'map' && value.style === 'block';
    const lines = isInText && { start: body.indexOf('\n', place.keyEnd) + 1, end: place.end };
    const doubts = lines && lines.start > 0 ? doubtsIn(body, lines, schema) : [{ start: 0, end: Infinity }];
    if (doubts.length > 0) this.below(key, value, schema, parent, { ...region, doubts });
  }

  private visitList(list: Collection, schema: Schema, parent: Schema | undefined, region: Region): void {
    const { items } = schema;
    if (!items) return;
    const isMerged = region.isMerged && schema.patchStrategy?.includes('merge') === true;
    const inside = { ...region, isMerged };
    const nulls: number[] = [];
    list.items.forEach(({ value }, index) => {
      if (typeOf(value) !== 'null') this.below(index, value, items, schema, inside);
      else if (!takesNullItems(schema, items, region)) nulls.push(index);
    });
    const isKeyed = !region.isOpaque && list.items.length > 1 && (schema.isSet || schema.listMapKeys !== undefined);
    if (nulls.length === 0 && !isKeyed) return;
    const path = [...this.path];
    const key = path.at(-1);
    const mayGo =
      typeof key === 'string' && schema.default === undefined && !(region.isCustom && parent?.requires(key));
    const isAllNull = nulls.length === list.items.length;
    this.ofLists.push(() => {
      this.removeNullItems(path, nulls, mayGo && isAllNull);
      if (isKeyed) repairDuplicates(this.conforming, path, schema, isMerged);
    });
  }

  private removeNullItems(list: Path, indexes: readonly number[], withTheList: boolean): void {
    const { resource } = this.conforming;
    if (withTheList)
      return removeFaulty(resource, list, {
        fault: 'the list holds only null',
        done: 'removed the list',
        brief: NULL_REMOVED,
      });
    for (const index of indexes.toReversed())
      removeFaulty(resource, [...list, index], {
        fault: 'the item is null',
        done: 'removed the item',
        brief: NULL_REMOVED,
      });
  }

  private visitJsonSchemas(node: Collection, holder: Schema, region: Region): void {
    const { jsonSchema } = this;
    if (!jsonSchema) return;
    if (node.type === 'map') return this.visitMap(node, jsonSchema, holder, region);
    for (const [index, { value }] of node.items.entries())
      if (value.type === 'map') this.below(index, value, jsonSchema, holder, region);
  }
}

/** A CRD can say little of these, and need not declare them. */
function fieldOfEveryResource(key: string, resource: Schema): Schema | undefined {
  if (key !== 'metadata') return key === 'apiVersion' || key === 'kind' ? STRING : undefined;
  const declared = resource.properties?.get(key);
  return declared?.name === 'ObjectMeta' ? declared : builtInDefinition('meta.v1.ObjectMeta');
}

/** Whether the server takes a null item and gives it a meaning, which removing it would change. */
function takesNullItems(list: Schema, items: Schema, { isCustom }: Region): boolean {
  if (list.isSet || list.listMapKeys) return false;
  if (isCustom) return items.nullable || items.default !== undefined || (!items.type && !items.isIntOrString);
  // In a list of strings it is "", which among a role's apiGroups is the core group.
  return items.type !== 'object' || MEANINGFUL_WHEN_EMPTY.has(items.name ?? '');
}
