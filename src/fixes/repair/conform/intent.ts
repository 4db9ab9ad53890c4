// Where a field that its schema lacks was likely meant to stand.
import { sortBy } from 'lodash-es';
import { nearest } from '../../../findings/nearest.ts';
import type { Path } from '../../../findings/path.ts';
import { builtInDefinition } from '../../../kubernetes/schemas/index.ts';
import type { Schema } from '../../../kubernetes/schemas/schema.ts';
import { HOLDS_JSON_SCHEMA } from '../../../kubernetes/schemas/validation.ts';
import type { Reader } from '../../../manifest/reader.ts';
import { resolvePlain } from '../../../yaml/go-scalars.ts';

/** Maps of one schema: a single one, or every item of a list. */
interface Maps {
  readonly schema: Schema;
  readonly paths: readonly Path[];
}

/** One place, or one in each item of a list; none where nothing near would take the field. */
export function likelyPlaces(object: Reader, root: Schema, path: Path): Path[] {
  const key = String(path.at(-1));
  const [here, ...above] = mapsAround(root, path);
  if (!here) return [];
  const takes = (schema: Schema, name: string): boolean => couldHold(schema.properties?.get(name), object, path);
  const keys = [...(here.schema.properties?.keys() ?? [])].filter((name) => takes(here.schema, name));
  const placesIn = ({ paths }: Maps, name: string): Path[] => paths.map((map) => [...map, name]);

  const inOtherCase = keys.find((name) => name.toLowerCase() === key.toLowerCase());
  if (inOtherCase) return placesIn(here, inOtherCase);
  const elsewhere = neighbours(object, here, above).find(({ schema }) => takes(schema, key));
  if (elsewhere) return placesIn(elsewhere, key);
  const respelt = nearest(key, keys);
  if (respelt) return placesIn(here, respelt);
  if (here.schema.name === 'ResourceRequirements' && object.typeAt(path) === 'scalar')
    return ['requests', 'limits'].flatMap((amounts) => placesIn(here, amounts).map((map) => [...map, key]));
  return here.schema.name === 'JSONSchemaProps' ? asProperty(object, path) : [];
}

/** The maps that hold a path, innermost first. */
function mapsAround(root: Schema, path: Path): Maps[] {
  const maps: Maps[] = [];
  let schema: Schema | undefined = root;
  for (const [depth, step] of path.entries()) {
    if (schema?.properties) maps.unshift({ schema, paths: [path.slice(0, depth)] });
    const isOwnMetadata: boolean = depth === 0 && step === 'metadata';
    schema = isOwnMetadata ? builtInDefinition('meta.v1.ObjectMeta') : schema?.child(step);
    if (HOLDS_JSON_SCHEMA.has(schema?.name ?? '')) schema = builtInDefinition('apiextensions.v1.JSONSchemaProps');
  }
  return maps;
}

/** Nearest first. */
function neighbours(object: Reader, here: Maps, [parent, grandparent]: readonly Maps[]): Maps[] {
  const below = mapsBelow(object, here);
  // A pod and each of its containers have a securityContext, with different fields.
  const ownKey = here.paths[0]?.at(-1);
  const relatives = [...(grandparent ? [grandparent] : []), ...(parent ? mapsBelow(object, parent) : [])];
  const namesakes = relatives
    .flatMap((relative) => mapsBelow(object, relative))
    .filter(({ paths }) => typeof ownKey === 'string' && paths[0]?.at(-1) === ownKey);
  const twoBelow = below.flatMap((maps) => mapsBelow(object, maps)).filter((maps) => isWritten(object, maps));
  return [parent, ...below, ...namesakes, ...twoBelow, grandparent].filter((maps) => maps !== undefined);
}

/** The maps that could stand directly in those that the object has. Those that it has as well come first. */
function mapsBelow(object: Reader, maps: Maps): Maps[] {
  if (!isWritten(object, maps)) return [];
  const found = [...(maps.schema.properties ?? [])].flatMap(([key, schema]): Maps | [] => {
    const paths = maps.paths.map((path) => [...path, key]);
    if (key === 'status') return [];
    if (schema.properties)
      return paths.some((path) => (object.typeAt(path) ?? 'map') !== 'map') ? [] : { schema, paths };
    const lists = paths.filter((path) => object.typeAt(path) === 'list');
    const items = lists.flatMap((list) => object.items(list)).filter((item) => object.typeAt(item) === 'map');
    return schema.items?.properties && items.length > 0 ? { schema: schema.items, paths: items } : [];
  });
  return sortBy(found, (each) => !isWritten(object, each));
}

function isWritten(object: Reader, { paths }: Maps): boolean {
  return paths.every((path) => object.typeAt(path) === 'map');
}

/** Whether the value at a path would stand there with nothing of it removed. */
function couldHold(field: Schema | undefined, object: Reader, path: Path): boolean {
  const type = object.typeAt(path);
  if (!field || type === undefined) return false;
  if (type === 'scalar') {
    const isWord = typeof resolvePlain(object.text(path) ?? '') === 'string';
    return field.type === undefined || field.type === 'string' || !(isWord || /object|array/.test(field.type));
  }
  if (field.type !== (type === 'map' ? 'object' : 'array'))
    return !field.type && (field.preservesUnknownFields || /^JSON/.test(field.name ?? ''));
  if (type === 'list') return object.items(path).every((item) => couldHold(field.items, object, item));
  const isFree = field.preservesUnknownFields || !field.properties;
  return isFree || object.keys(path).every((key) => couldHold(field.child(key), object, [...path, key]));
}

/** In a CRD, a stray map is most often a property that is indented one level too little or too much. */
function asProperty(object: Reader, path: Path): Path[] {
  const [schema, key] = [path.slice(0, -1), path.slice(-1)];
  if (object.typeAt(path) !== 'map') return [];
  if (object.string([...schema, 'type']) === 'object') return [[...schema, 'properties', ...key]];
  return schema.at(-2) === 'properties' ? [[...schema.slice(0, -1), ...key]] : [];
}
