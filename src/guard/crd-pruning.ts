// The API server drops each field of a custom resource that its schema does not name. These functions follow its rules.
import { isEqual, isEmpty } from 'lodash-es';
import type { Path } from '../findings/path.ts';
import { isFields, type Fields, type Value } from '../yaml/value.ts';

const PRESERVE = 'x-kubernetes-preserve-unknown-fields';
const EMBEDDED = 'x-kubernetes-embedded-resource';
/** An object keeps these whatever its schema says. */
const OWN_FIELDS = ['apiVersion', 'kind', 'metadata'];

/** What a schema makes of a value: keeps it whole, drops it, or prunes it by a schema of its own. */
type Fate = 'kept' | 'dropped' | Fields;

/** A schema that keeps every field. */
export const KEEPS_ALL: Fields = { [PRESERVE]: true };

/** Pruning by no schema leaves scalars and empty maps. */
function schemaOf(value: Value | undefined): Fields {
  return isFields(value) ? value : {};
}

function propertiesOf(schema: Fields): Fields {
  return schemaOf(schema.properties);
}

/** With no key, the fate of those that the schema does not name. */
function fateOf(schema: Fields, key?: string): Fate {
  if (key !== undefined && schema[EMBEDDED] === true && OWN_FIELDS.includes(key)) return 'kept';
  if (key !== undefined && Object.hasOwn(propertiesOf(schema), key)) return schemaOf(propertiesOf(schema)[key]);
  if ((schema.additionalProperties ?? null) !== null) return schemaOf(schema.additionalProperties);
  return schema[PRESERVE] === true ? 'kept' : 'dropped';
}

/** A list that keeps unknown fields does so for its items. */
function itemsOf(schema: Fields): Fields {
  return schema[PRESERVE] === true ? { ...schemaOf(schema.items), ...KEEPS_ALL } : schemaOf(schema.items);
}

function asRoot(schema: Fields): Fields {
  return { ...schema, [EMBEDDED]: true };
}

/** The fields of a stored object that `next` drops, short of those that only `live`'s defaults have filled in. */
export function prunedFields(object: Fields, live: Fields, next: Fields): Path[] {
  return prunedBelow(object, asRoot(live), asRoot(next), []);
}

function prunedBelow(value: Value, live: Fields, next: Fields, path: Path): Path[] {
  if (Array.isArray(value)) {
    const [liveItems, nextItems] = [itemsOf(live), itemsOf(next)];
    return value.flatMap((item, index) => prunedBelow(item, liveItems, nextItems, [...path, index]));
  }
  return Object.entries(schemaOf(value)).flatMap(([key, field]) => {
    const [was, fate] = [schemaOf(fateOf(live, key)), fateOf(next, key)];
    if (fate === 'dropped') return field === null || isDefault(field, was) ? [] : [[...path, key]];
    return fate === 'kept' ? [] : prunedBelow(field, was, fate, [...path, key]);
  });
}

/** The server fills in a default, and then the defaults of its fields. */
function isDefault(value: Value, schema: Fields): boolean {
  const given = schema.default;
  if (!isFields(given) || !isFields(value)) return isEqual(value, given);
  return Object.entries(value).every(
    ([key, field]) => isEqual(field, given[key]) || isDefault(field, schemaOf(fateOf(schema, key))),
  );
}

/** Where `next` drops something that `live` keeps, as `spec.size`, `spec.rules[].host` or `spec.labels.*`. */
export function narrowings(live: Fields, next: Fields): string[] {
  return narrowedBelow(asRoot(live), asRoot(next), '').map((path) => path.replace(/^\./, ''));
}

function narrowedBelow(live: Fate, next: Fate, path: string): string[] {
  if (live === 'dropped' || next === 'kept') return [];
  if (next === 'dropped') return [path];
  if (live === 'kept') return keepsEverything(next) ? [] : [path];
  if (isEmpty(live) && isEmpty(next)) return [];
  const inItems = (): string[] => narrowedBelow(itemsOf(live), itemsOf(next), `${path}[]`);
  if (live.type === 'array') return inItems();
  if (live.type !== undefined && live.type !== 'object') return [];
  const own = live[EMBEDDED] === true ? OWN_FIELDS : [];
  const named = new Set([...own, ...Object.keys(propertiesOf(live)), ...Object.keys(propertiesOf(next))]);
  const inFields = [...named, undefined].flatMap((key) =>
    narrowedBelow(fateOf(live, key), fateOf(next, key), `${path}.${key ?? '*'}`),
  );
  // A value of no stated type may be a list.
  const mayBeList = live.type === undefined && live[PRESERVE] === true && next.items !== undefined;
  return mayBeList ? [...inFields, ...inItems()] : inFields;
}

function keepsEverything(schema: Fields): boolean {
  if (schema[PRESERVE] !== true) return false;
  const below = [...Object.values(propertiesOf(schema)), schema.additionalProperties, schema.items];
  return below.every((each) => each === undefined || keepsEverything(schemaOf(each)));
}
