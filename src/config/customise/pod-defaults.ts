// A mistake in the defaults would reach every pod, so they are checked against the schema of a pod spec first.
import { Failure } from '../../findings/failure.ts';
import { nearest } from '../../findings/nearest.ts';
import { formatPath, type Path } from '../../findings/path.ts';
import { EVERY_CONTAINER, itemIdentityOf, ITEM_KEYS } from '../../kubernetes/pod-lists.ts';
import { parseQuantity } from '../../kubernetes/quantity.ts';
import { builtInDefinition, type Schema } from '../../kubernetes/schemas/index.ts';
import { readData } from '../../yaml/data.ts';
import { isFields, type Fields, type Value } from '../../yaml/value.ts';
import type { Refuse } from './refuse.ts';

/** Every pod gets a copy, so they multiply the size of the output. */
const MAX_DEFAULTS = 2000;
const EXAMPLE = 'Write a part of a pod spec, such as {nodeSelector: {pool: web}}.';
const TYPE_NAMES = {
  object: 'a map',
  array: 'a list',
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
} as const;

export function readPodDefaults(given: string | Fields, refuse: Refuse): Fields {
  const defaults = typeof given === 'string' ? parse(given, refuse) : given;
  let values = 0;
  const check = (value: Value, schema: Schema | undefined, path: Path): void => {
    if (++values > MAX_DEFAULTS)
      refuse(`holds more than ${MAX_DEFAULTS} values`, 'Keep what every pod needs, and patch the rest.');
    if (!schema) return;
    checkType(value, schema, path, refuse);
    if (Array.isArray(value)) {
      value.forEach((item, index) => check(item, schema.items, [...path, index]));
      checkItems(value, path, refuse);
    } else if (isFields(value)) {
      for (const [key, field] of Object.entries(value)) {
        if (schema.properties && !schema.child(key))
          refuse(`has the unknown field ${formatPath([...path, key])}`, hintFor(key, schema), [...path, key]);
        check(field, schema.child(key), [...path, key]);
      }
    }
  };
  check(defaults, builtInDefinition('core.v1.PodSpec'), []);
  if (defaults.ephemeralContainers)
    refuse('has ephemeralContainers, which no new pod may have', 'Take them out.', ['ephemeralContainers']);
  return defaults;
}

function parse(text: string, refuse: Refuse): Fields {
  let documents: Value[];
  try {
    documents = readData(Buffer.from(text), '--pod-defaults').filter((document) => document !== null);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return refuse(`is not valid YAML: ${error.message}`, EXAMPLE);
  }
  const [only, second] = documents;
  return isFields(only) && second === undefined ? only : refuse("takes one YAML map, and not a file's name", EXAMPLE);
}

function checkType(value: Value, { type, name }: Schema, path: Path, refuse: Refuse): void {
  const field = formatPath(path);
  if (value === null)
    refuse(`has no value for ${field}`, 'A default only fills in. To remove a field, use a --patch.', path);
  if (name === 'Quantity' && parseQuantity(value) === undefined)
    refuse(`has no quantity at ${field}`, 'Write it like 100m or 128Mi.', path);
  const isWhole = typeof value === 'bigint' || Number.isInteger(value);
  const actual = Array.isArray(value) ? 'array' : isWhole ? 'integer' : typeof value;
  if (type === undefined || type === actual || (type === 'number' && isWhole)) return;
  const remedy =
    type === 'string' && typeof value !== 'object' ? 'Put it in quotes.' : `See "kubectl explain pod.spec".`;
  refuse(`takes ${TYPE_NAMES[type]} at ${field}`, remedy, path);
}

function checkItems(items: readonly Value[], path: Path, refuse: Refuse): void {
  const list = String(path.at(-1));
  const [key] = ITEM_KEYS.get(list) ?? [];
  if (key === undefined) return;
  const seen = new Set<string>();
  items.forEach((item, index) => {
    const at = [...path, index];
    if (list !== 'tolerations' && isFields(item) && item[key] === undefined) {
      const remedy = /ontainers$/.test(list) ? `For every container, write name: "${EVERY_CONTAINER}".` : 'Add it.';
      refuse(`has no ${key} in ${formatPath(at)}`, remedy, at);
    }
    if (list === 'volumeMounts' && isFields(item) && item.name === undefined)
      refuse(`has no name in ${formatPath(at)}`, 'Name the volume to mount.', at);
    if (seen.has(itemIdentityOf(list, item)))
      refuse(`repeats an earlier entry in ${formatPath(at)}`, 'Join the two.', at);
    seen.add(itemIdentityOf(list, item));
  });
}

function hintFor(key: string, schema: Schema): string {
  const meant = nearest(key, [...(schema.properties?.keys() ?? [])]);
  const container = schema.child('containers')?.items;
  if (container?.child(key)) return `It is a container's field: write containers: [{name: "*", ${key}: ...}].`;
  if (container && (key === 'metadata' || key === 'labels' || key === 'annotations'))
    return 'Use --label or --annotation.';
  if (container && (key === 'spec' || key === 'template')) return `Start inside the pod's spec. ${EXAMPLE}`;
  if (schema.name === 'PodSecurityContext' && builtInDefinition('core.v1.SecurityContext')?.child(key))
    return `It is a container's field: write containers: [{name: "*", securityContext: {${key}: ...}}].`;
  return meant === undefined
    ? 'See "kubectl explain pod.spec". For a newer field, use a --patch.'
    : `Did you mean ${meant}?`;
}
