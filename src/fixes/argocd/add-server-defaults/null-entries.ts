// In a map with free keys, Go reads null as an empty value. A client-side apply takes it for an order to delete the key.
import type { Path } from '../../../findings/path.ts';
import { isNull } from '../../../yaml/value.ts';
import type { Resource } from '../../resource.ts';
import type { TypedMap } from '../../shared/schema-walk.ts';

const FIXED_FIELDS: readonly Path[number][] = ['selector', 'volumeClaimTemplates', 'parameters'];

export function settleNullEntries(resource: Resource, { map, schema, path }: TypedMap): void {
  const values = schema.additionalProperties;
  if (!values) return;
  const nulls = [...map.fields].filter(([, { value }]) => isNull(value)).map(([key]) => [...path, key]);
  if (nulls.length === 0 || cannotChange(resource, path)) return;
  // A limit of nothing, or a node label that must be empty, is not what the chart meant.
  const isUnset = values.name === 'Quantity' || path.at(-1) === 'nodeSelector';
  for (const entry of nulls) {
    // An empty text there would take the place of the value in `data`.
    const hidesData = path.join() === 'stringData' && resource.has(['data', ...entry.slice(1)]);
    if (isUnset || hidesData) resource.delete(entry, 'removed an entry that has no value');
    else if (values.type === 'string') resource.set(entry, '', 'wrote the empty text that Helm would store for null');
  }
}

/** The server drops these from a custom resource, but refuses a server-side apply that has one. */
export function dropCustomNulls(resource: Resource, { map, schema, path }: TypedMap): void {
  for (const [key, { value }] of map.fields) {
    if (isNull(value) && schema.child(key)?.nullable === false)
      resource.delete([...path, key], 'removed a null, which the server drops');
  }
}

/** Whether the live object has the key depends on how it was applied. Where it cannot change, either edit may fail a sync. */
function cannotChange(resource: Resource, path: Path): boolean {
  if (path[0] === 'metadata') return false;
  return (
    path.some((step) => FIXED_FIELDS.includes(step)) ||
    ['Job.batch', 'Pod'].includes(resource.groupKind) ||
    resource.get(['immutable']) === true
  );
}
