// Under server-side apply, Argo CD compares an atomic list or map whole, so it must hold all that the server adds to it.
import { mapValues } from 'lodash-es';
import type { Schema } from '../../../kubernetes/schemas/index.ts';
import { isFields, type Fields, type Value } from '../../../yaml/value.ts';
import type { Resource } from '../../resource.ts';
import type { TypedMap } from '../../shared/schema-walk.ts';

const ADDED = 'wrote what the server fills in';

/** By Go type: the fields that the server always writes, though no defaulting function that Argo CD has sets them. */
const ALWAYS_WRITTEN: ReadonlyMap<string, Fields> = new Map<string, Fields>([
  // It divides by 1 too. But "0" is what the live object has, so no pod restarts for it.
  ['ResourceFieldSelector', { divisor: '0' }],
  ['CustomResourceDefinitionVersion', { served: false, storage: false }],
  ['Endpoint', { conditions: {} }],
]);

/** The server ignores what a claim template says here, and gives these back. */
const CLAIM_TEMPLATE_TYPE: Fields = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };

export function addGoFields(resource: Resource, { schema, path }: TypedMap): void {
  for (const [key, value] of Object.entries(ALWAYS_WRITTEN.get(schema.name ?? '') ?? {}))
    if (!resource.has([...path, key])) resource.set([...path, key], value, ADDED);
  if (schema.name === 'PersistentVolumeClaim' && path.length > 0)
    for (const [key, value] of Object.entries(CLAIM_TEMPLATE_TYPE)) resource.set([...path, key], value, ADDED);
  if (schema.name !== 'JSONSchemaProps') return;
  for (const bound of [
    [...path, 'minimum'],
    [...path, 'maximum'],
  ]) {
    const value = resource.get(bound);
    if (typeof value === 'bigint') resource.set(bound, Number(value), 'rounded it as the server does');
  }
}

export function addCustomDefaults(resource: Resource, { map, schema, path, isInAtomicList }: TypedMap): void {
  if (!isInAtomicList) return;
  for (const [key, field] of schema.properties ?? []) {
    const isUnset = field.nullable ? !map.fields.has(key) : !resource.has([...path, key]);
    if (field.default !== undefined && field.default !== null && isUnset)
      resource.set([...path, key], withDefaults(field.default as Value, field), ADDED);
  }
}

/** The server also fills in the defaults of a default. */
function withDefaults(value: Value, schema: Schema | undefined): Value {
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, schema?.items));
  if (!isFields(value)) return value;
  const defaults = [...(schema?.properties ?? [])].flatMap(([key, field]): [string, Value][] =>
    field.default === undefined || field.default === null ? [] : [[key, field.default as Value]],
  );
  return mapValues({ ...Object.fromEntries(defaults), ...value }, (each, key) =>
    withDefaults(each, schema?.child(key)),
  );
}
